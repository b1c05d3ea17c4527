/* The outcomes of test functions, from what Unity, cmocka and Check print. */
#pragma once

#include "suite/test.h"

/* A TkRun, without a time, for each of the functions that ran, which `names` lists in order.
 * `otherwise` is the outcome of one that the output gives no reason to doubt. Where it is unclear
 * which test a report is about, the outcome is TK_OUTCOME_UNKNOWN. `unseen`, unless it is NULL,
 * gets a TkTest for each other test that is reported, such as one whose set-up failed. */
GArray *tk_framework_outcomes(const GString *output, const char *const *names, TkOutcome otherwise,
                              GPtrArray *unseen);
