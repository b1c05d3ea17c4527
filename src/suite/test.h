/* One test: how to run it, how it fared, and its latest profile. */
#pragma once

#include "suite/facts.h"
#include "suite/mutants.h"
#include "suite/recipe.h"
#include "util/secrets.h"

typedef enum {
    TK_OUTCOME_PASSED,
    TK_OUTCOME_FAILED,
    TK_OUTCOME_ERROR,
    TK_OUTCOME_CRASHED,
    TK_OUTCOME_TIMEOUT,
    TK_OUTCOME_SKIPPED,
    TK_OUTCOME_UNKNOWN,
    TK_OUTCOME_COUNT,
} TkOutcome;

const char *tk_outcome_name(TkOutcome outcome);
gboolean tk_outcome_from_name(const char *name, TkOutcome *outcome);
gboolean tk_outcome_is_failure(TkOutcome outcome);

/* The tags that mean something to testkin. */
#define TK_TAG_PARTIAL "partial" /* the profile is incomplete, or holds another test's work */
#define TK_TAG_FIXTURE "fixture" /* other tests depend on it */
#define TK_TAG_FLAKY "flaky"     /* it does not pass every time */
#define TK_TAG_VARIES "varies"   /* features that differed between runs were masked */

/* How many of its latest runs a test must have passed to count as steady. */
enum {
    TK_STEADY_RUNS = 3
};

typedef struct {
    TkOutcome outcome;
    double seconds; /* NAN if unknown */
    char *message;  /* or NULL */
} TkRun;

/* An empty list of TkRun that owns their messages. */
GArray *tk_runs_new(void);

/* Where a test is written. */
typedef struct {
    char *file; /* NULL if that is not known */
    guint first_line;
    guint last_line;
    guint64 text_hash;   /* of what its code and its parameters say, without its name */
    char *function;      /* as source/sections.h names the one that holds it; or NULL */
    guint64 source_hash; /* of the file's text */
    char *fixtures;      /* the names of those that it uses, split by spaces; or NULL */
    /* How many tests the runner made of it, recorded or not, and which of them this is, from 1.
     * Both are 0 where the runner does not tell, or the test is inherited. */
    guint case_count;
    guint case_number;
} TkDefinition;

typedef struct {
    char *name;
    char *suite;   /* that last recorded it; NULL if it was only imported */
    char *listing; /* the file or folder that its runner listed the suite from; or NULL */
    gboolean is_listing_taken; /* by another suite, which was recorded from it later */
    char *job;                 /* the name of the command that ran it; or NULL */
    char *case_name;           /* by which its program's framework runs it alone; or NULL */
    GStrv former_names;   /* while it is recorded: what its command may have called it before */
    double start_seconds; /* what its command takes beside its tests; 0 if that is not known */
    /* Both are interned, and may be NULL: the folder that its files' names start from, and the
     * globs that chose the code which gives it features (source/scope.h). */
    const char *root;
    const char *scope;
    gint64 recording; /* the id of the latest to see it; 0 for none */
    guint64 snapshot; /* see suite/snapshot.h; 0 if it is not known */
    /* A later recording did not come to it, so it may no longer exist. */
    gboolean is_unconfirmed;
    gboolean is_gone;       /* it is known not to, and is unconfirmed too */
    gint64 recording_order; /* in a loaded suite: lower for a test that was profiled earlier */
    TkLaunch launch;        /* all NULL for an imported test */
    GPtrArray *tags;        /* sorted, without repeats */
    guint priority;         /* of its type, from the settings; the lower is the better to keep */
    char *partial_reason;   /* or NULL, even with the tag */
    GArray *runs;           /* of TkRun, oldest first */
    TkProfile profile;
    TkDefinition definition;
    gboolean is_draft;  /* the results of its job will replace it */
    gboolean is_stored; /* already, while its job was still running */
    /* Any of these may be NULL. */
    TkFacts *facts;
    TkRecipe *recipe;
    TkResults *results;
} TkTest;

TkTest *tk_test_new(const char *name);
void tk_test_free(TkTest *test);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TkTest, tk_test_free)
/* An empty list that owns its tests. */
GPtrArray *tk_tests_new(void);

/* A test that has the name of another suite's is stored as "SUITE: NAME". */
#define TK_SUITE_SEPARATOR ": "
/* Without that prefix. */
const char *tk_test_plain_name(const TkTest *test);
/* Nor the "JOB/" that the tests of a named command have. */
const char *tk_test_own_name(const TkTest *test);

/* Whether it stands for all that its command does. */
gboolean tk_test_is_whole_job(const TkTest *test);

/* In its name and its messages. */
void tk_test_mask(TkTest *test, const TkSecrets *secrets);

void tk_test_add_tag(TkTest *test, const char *tag);
gboolean tk_test_has_tag(const TkTest *test, const char *tag);
void tk_test_mark_gone(TkTest *test);
/* The first reason given stays. */
void tk_test_mark_partial(TkTest *test, const char *reason);

void tk_test_add_run(TkTest *test, TkOutcome outcome, double seconds, const char *message);
/* A test without runs counts as passed, in unknown time. */
const TkRun *tk_test_latest_run(const TkTest *test);
gboolean tk_test_has_ever_failed(const TkTest *test);
/* Passed last time, but has the tag or a recent failure. */
gboolean tk_test_is_flaky(const TkTest *test);

/* Why it cannot be run on mutants, as when it fails alone; or NULL. */
static inline const char *tk_test_problem(const TkTest *test) {
    return test->results ? test->results->problem : NULL;
}

/* Whether it has a result for every mutant that could matter to it. */
static inline gboolean tk_test_is_whole(const TkTest *test) {
    return test->results && test->results->is_whole;
}

static inline TkMutantStatus tk_test_status(const TkTest *test, const TkMutant *mutant) {
    return tk_results_status(test->results, &test->profile, mutant);
}
