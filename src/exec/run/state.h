/* What `run` has seen so far, and what it therefore does with the next test. */
#pragma once

#include "advise/likeness.h"
#include "record/attempt.h"

typedef enum {
    TK_ON_FAILURE_DEFER,
    TK_ON_FAILURE_SKIP,
    TK_ON_FAILURE_STOP,
    TK_ON_FAILURE_CONTINUE,
} TkFailurePolicy;

/* The tests that one command runs, or one part of it. */
typedef struct {
    const TkJob *job;
    GArray *tests;             /* of guint, best first; none if the store does not know it */
    char *deferral;            /* why it was put off; or NULL */
    gboolean is_for_new_tests; /* the store knows it, and none of its tests is chosen */
} TkUnit;

void tk_unit_clear(TkUnit *unit);

/* Hears how a run goes, on any of its threads. */
typedef struct {
    void (*progress)(guint done, guint count);
    void (*failure)(const TkTest *test);
    /* What became of some tests or commands, if `count` is above 0. */
    void (*news)(const char *heading, char *const *names, guint count);
} TkRunObserver;

typedef struct {
    const TkRunObserver *observer;
    const TkSuite *suite;
    TkFailurePolicy policy;
    TkSession *session;
    gboolean has_waves;
    gboolean may_have_new_tests;
    GHashTable *namesakes; /* for each TkJob that has any, its tests with a longer name, by their
                              plain ones */
    guint expected;        /* for the progress bar */

    GMutex mutex; /* guards the rest */
    TkLookalikes *lookalikes;
    GPtrArray *results; /* of TkTest, with one run each, as they ended */
    GPtrArray *ran;     /* those of them that were not held back */
    GHashTable *by_name;
    GHashTable *notes; /* by name, for each result: why it was put off, or "" */
    const TkTest *first_failure;
    GError *error;
} TkRunState;

TkRunState *tk_run_state_new(const TkOrderer *orderer, TkFailurePolicy policy, double likeness,
                             TkSession *session, const TkRunObserver *observer);
void tk_run_state_free(TkRunState *state);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TkRunState, tk_run_state_free)

typedef enum {
    TK_TURN_RUN,
    TK_TURN_LATER,
    TK_TURN_SKIPPED, /* and so reported */
} TkTurn;

/* These are safe on several threads. */
TkTurn tk_run_state_decide(TkRunState *state, TkUnit *unit);
/* Reports the unit's tests that have no result as skipped. */
void tk_run_state_hold_back(TkRunState *state, const TkUnit *unit, const char *reason);
/* Returns FALSE if nothing more can run. `note` may be NULL. */
gboolean tk_run_state_run(TkRunState *state, const TkJob *job, const char *note,
                          gboolean *has_failed);
/* The same for a command that may not work at all. If it fails without a test, that is no result,
 * and `has_worked` stays FALSE. */
gboolean tk_run_state_try(TkRunState *state, const TkJob *job, gboolean *has_worked);
/* Takes `error`. */
void tk_run_state_fail(TkRunState *state, GError *error);
/* NULL if there is none. */
const TkTest *tk_run_state_result(TkRunState *state, const char *name);
