/* Runs a test on a list of mutants, and its keeper on those that it notices, on several threads. */
#pragma once

#include "verify/mutator.h"

typedef enum {
    TK_SIDE_TEST,
    TK_SIDE_KEEPER,
    TK_SIDE_COUNT,
} TkSide;

typedef struct {
    const TkMutant *mutant;
    TkMutantStatus statuses[TK_SIDE_COUNT]; /* only those that are untried are run */
    _Atomic gboolean is_done;
} TkTrial;

typedef struct {
    const TkMutator *mutator;
    gpointer state;
    TkBenchSetup setups[TK_SIDE_COUNT]; /* the keeper's has no test if there is none */
    TkTrial *trials;
    guint count;
    guint threads;
    /* Called on the caller's thread for each trial that has begun, in order, once it has ended. */
    gboolean (*take)(gpointer data, const TkTrial *trial, GError **error);
    gpointer data;
} TkTrials;

/* Stops at the first mutant that the keeper misses. After an error, `at_fault` tells whose bench
 * gave it. */
gboolean tk_trials_run(const TkTrials *trials, TkSide *at_fault, GError **error);
