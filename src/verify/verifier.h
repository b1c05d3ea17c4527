/* Knows which tests of a suite can be run on mutants here, runs them, and stores each result. */
#pragma once

#include "verify/mutator.h"

typedef struct {
    const char *store_path;
    const char *root;
    gboolean has_moved; /* the suite was recorded in another copy of the project */
    gboolean may_run;
    /* The user has asked for runs. So tests that were recorded elsewhere are started too, those
     * that had a problem get another chance, and what prevents all runs is an error. */
    gboolean is_asked_for;
    gboolean is_unconfined;
    guint threads;
    double seconds;           /* for all runs together; INFINITY for no limit */
    const char *const *globs; /* of the tests to be checked; NULL for all */
    void (*show_progress)(guint done, guint count);
    /* Told of the tests whose commands may run, before any does. */
    void (*show_commands)(const TkSuite *suite, const gboolean *is_wanted);
} TkVerifierOptions;

typedef enum {
    TK_STANDING_UNSUPPORTED, /* not eligible, imported, or from a back end without mutants */
    TK_STANDING_CHANGED,     /* one of its programs is gone, or not as it was recorded */
    TK_STANDING_ELSEWHERE,   /* stored results hold, but it is not started */
    TK_STANDING_RUNNABLE,
    TK_STANDING_COUNT,
} TkStanding;

typedef struct TkVerifier TkVerifier;

/* The suite was loaded with TK_LOAD_FOR_VERIFYING. It gains mutants and results, and must outlive
 * the verifier, as must all that `options` points to. */
TkVerifier *tk_verifier_new(TkSuite *suite, const TkVerifierOptions *options);
void tk_verifier_free(TkVerifier *verifier);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TkVerifier, tk_verifier_free)

const TkSuite *tk_verifier_suite(const TkVerifier *verifier);
TkStanding tk_verifier_standing(const TkVerifier *verifier, guint test);
/* Whether results are stored for its suite, or can be had. */
gboolean tk_verifier_can_judge(const TkVerifier *verifier, guint test);
gboolean tk_verifier_can_judge_any(const TkVerifier *verifier);
/* Whether the globs match it. */
gboolean tk_verifier_wants(const TkVerifier *verifier, guint test);
/* NULL for a test that is unsupported. */
const TkMutator *tk_verifier_mutator(const TkVerifier *verifier, guint test);

/* What has prevented all runs, such as the lack of a sandbox; or NULL. */
const char *tk_verifier_obstacle(const TkVerifier *verifier);
gboolean tk_verifier_is_out_of_time(const TkVerifier *verifier);
/* It rises whenever a test is queued, or turns out to have a problem or more mutants. */
guint64 tk_verifier_news(const TkVerifier *verifier);

/* Each TkMutant that may matter to a test whose programs are as recorded. It is empty if the test
 * has a problem. */
GPtrArray *tk_verifier_mutants(TkVerifier *verifier, guint test);

/* Queues a test to be run on those of `mutants` for which it has no result, in their order. With a
 * keeper, that runs on those which the test notices, until it misses one. Returns FALSE where a
 * test has a problem, time is up or nothing may be run. */
gboolean tk_verifier_queue(TkVerifier *verifier, guint test, guint keeper, GPtrArray *mutants);
/* Whether the queue should be run before more is added to it. */
gboolean tk_verifier_is_full(const TkVerifier *verifier);
/* Runs what is queued. Results may stay missing for those same causes; that is no error. */
gboolean tk_verifier_run(TkVerifier *verifier, GError **error);
/* How many more tests may come after those that are queued, for the progress that is shown. */
void tk_verifier_expect(TkVerifier *verifier, guint count);
/* Notes that a test has a result for all its mutants. */
void tk_verifier_mark_whole(TkVerifier *verifier, guint test);
/* Stores the results that are not stored yet. */
gboolean tk_verifier_save(TkVerifier *verifier, GError **error);
