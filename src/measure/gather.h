/* Brings like tests together, so that they share panels and candidates. Only speed depends on it.
 */
#pragma once

#include "measure/search/shrink.h"

/* Orders a GArray of tests so that near copies mostly follow each other. Those that only
 * differ in what no other test has are in the order of their totals, and else stay in theirs. */
void tk_gather(const TkShrunk *shrunk, GArray *tests);
