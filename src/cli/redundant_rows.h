/* Prints the tests that `redundant` lists. */
#pragma once

#include "cli/table.h"
#include "verify/findings.h"

/* As text they stand under their verdicts and their functions, and else in a table. */
void tk_redundant_rows_print(const TkSuite *suite, const TkElements *elements,
                             const GArray *findings, TkTableFormat format);
