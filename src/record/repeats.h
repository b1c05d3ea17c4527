/* Joins several runs of one job. */
#pragma once

#include "suite/test.h"

/* `attempts` holds, for each run, its tests (a GPtrArray of TkTest), and is used up. Returns one
 * TkTest for each name, with every run in its history and only the features that all share. */
GPtrArray *tk_repeats_join(GPtrArray *attempts);
