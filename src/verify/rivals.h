/* Finds out whether a test kills a mutant that none of its rivals does.
 *
 * To show that it does, every rival that reaches the mutant has to be run on it. So the search
 * starts with the mutant that the fewest tests reach, and with the rivals that are most like the
 * test. A rival that runs is also given all else that is still open. */
#pragma once

#include "verify/verifier.h"

/* A rival of a test is one with a lower rank. */
#define TK_NO_RIVAL G_MAXUINT

typedef struct {
    guint test;
    guint kills; /* of all its mutants */
    /* What it notices and no rival is known to; NULL if there is nothing. */
    const TkMutant *own;
    gboolean is_settled; /* no result is missing that could change that */
    GArray *absent; /* of guint: the rivals that reach `own` and cannot be run, nearest first */
} TkRivalry;

/* A TkRivalry row for each of `tests` (guint). `ranks` has an entry for each test of the suite. */
GArray *tk_rivalries_settle(TkVerifier *verifier, const GArray *tests, const guint *ranks,
                            GError **error);

/* Puts some tests (guint) in order of how alike their blocks are to a test's. */
void tk_rivals_sort(const TkSuite *suite, guint test, GArray *rivals);
