/* Runs tests on lists of mutants, and their keepers on those that they notice, on several threads.
 */
#pragma once

#include "verify/mutator.h"

typedef enum {
    TK_SIDE_TEST,
    TK_SIDE_KEEPER,
    TK_SIDE_COUNT,
} TkSide;

/* It stops at the first mutant that the keeper misses. What has a result already is not run. */
typedef struct {
    const TkMutator *mutator;
    gpointer state;
    TkBenchSetup setups[TK_SIDE_COUNT]; /* the keeper's has no test if there is none */
    GPtrArray *mutants;
} TkSeries;

/* These are called on any thread, but on one at a time. The first three must note what they are
 * told in the test's results. */
typedef struct {
    gboolean (*take)(gpointer data, const TkTest *test, const TkMutant *mutant,
                     TkMutantStatus status, GError **error);
    void (*take_problem)(gpointer data, const TkTest *test, const GError *cause);
    void (*take_borrowed)(gpointer data, const TkTest *test, const GPtrArray *mutants);
    void (*count_series)(gpointer data);
    gpointer data;
} TkTrialObserver;

/* `all` holds TkSeries rows. Those of one keeper should be next to each other, since a thread then
 * keeps its bench. */
gboolean tk_trials_run(const GArray *all, guint threads, const TkTrialObserver *observer,
                       GError **error);
