/* Which old lines a test must have run, if an edit within a function can make a difference to it.
 *
 * Such a test runs as before until it first comes to the edit. Most statements have code of their
 * own, which shows who comes there. Where one has none, the nearest before it that has stands in.
 */
#pragma once

#include "source/alignment.h"

/* `code_lines` is the set of the old lines that have code. */
gboolean tk_has_code(GHashTable *code_lines, TkLineRange lines);

/* Adds TkLineRange rows to `ranges`: the test has run some line of one of them. */
void tk_arrival_add(const TkReplacement *replacement, GHashTable *code_lines, GArray *ranges);
