/* Brings the tests of another store, perhaps of an earlier build, into a suite. Sites are matched
 * by name, which holds the hash of their function's code. */
#pragma once

#include "suite/suite.h"

typedef struct {
    guint borrowed; /* tests that only the base has, and that now count as existing */
    guint deleted;  /* those that do not */
    /* The functions that the new tests run, by what the base's tests ran of them. */
    guint unchanged_functions;
    guint changed_functions;
    guint other_functions;
} TkBaseMatch;

/* What is known of a test that only the base has. */
typedef enum {
    TK_BASE_UNKNOWN, /* it counts as deleted if its suite was recorded again without it */
    TK_BASE_PRESENT,
    TK_BASE_GONE,
} TkBaseRole;

/* Borrowed tests are added at the end. `roles` is for the tests of the base, and `is_new` for those
 * that `suite` had before. */
TkBaseMatch tk_base_join(TkSuite *suite, const TkSuite *base, const TkBaseRole *roles,
                         const gboolean *is_new);
