/* Brings the tests of another store, perhaps of an earlier build, into a suite. Sites are matched
 * by name, which holds the hash of their function's code. */
#pragma once

#include "suite/suite.h"

typedef struct {
    guint borrowed; /* tests that only the base has, and that now count as existing */
    guint deleted;  /* those that do not, as their suite was recorded again without them */
    /* The functions that the new tests run, by what the base's tests ran of them. */
    guint unchanged_functions;
    guint changed_functions;
    guint other_functions;
} TkBaseMatch;

/* Borrowed tests are added at the end. `is_new` is for the tests that `suite` had before. */
TkBaseMatch tk_base_join(TkSuite *suite, const TkSuite *base, const gboolean *is_new);
