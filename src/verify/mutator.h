/* What a back end does for verification: it lists mutants, and runs a test on one. Which to run,
 * and what follows from the results, is the same in every language. */
#pragma once

#include "exec/job.h"
#include "exec/sandbox.h"
#include "suite/suite.h"

typedef struct {
    const TkTest *test;
    const TkJob *job; /* that holds it */
    const TkSandbox *sandbox;
    gint64 deadline; /* by g_get_monotonic_time() */
} TkBenchSetup;

/* TK_ERROR_COMMAND_FAILED and TK_ERROR_NOT_STARTED say that this test cannot be used, as when it
 * fails alone and without a mutant. Any other error ends all work. */
typedef struct TkMutator {
    gboolean (*understands)(const TkRecipe *recipe);
    /* The suite has its places, sources and mutants. */
    gpointer (*start)(TkSuite *suite);
    GDestroyNotify stop;

    /* Puts the mutants of every function that a test runs among the suite's, as listed. It is
     * called with `will_run` before any bench for that test, and never while a bench is open. */
    gboolean (*list)(gpointer state, const TkTest *test, gboolean will_run, GError **error);

    /* A bench runs one test, confined, on one thread. No run may leave anything for the next. Calls
     * of `open` for one test do not overlap, and the first must see it pass without a mutant. */
    gpointer (*open)(gpointer state, const TkBenchSetup *setup, GError **error);
    gboolean (*try_mutant)(gpointer bench, const TkMutant *mutant, TkMutantStatus *status,
                           GError **error);
    /* Whether the test has been seen to do something else on each run. */
    gboolean (*varies)(gpointer bench);
    /* Each TkMutant that the test meets alone, although its profile lacks the block. It may be left
     * NULL. */
    const GPtrArray *(*borrowed)(gpointer bench);
    GDestroyNotify close;

    /* A kind of value in plain words, such as "a negative operand". */
    const char *(*describe_kind)(const TkSite *site, guint32 detail);
} TkMutator;
