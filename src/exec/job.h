/* A job is one command of a suite. It runs one test, or many that mark their boundaries. */
#pragma once

#include "runners/runner.h"
#include "util/process.h"

#define TK_NO_SKIP_STATUS (-1)
/* Automake's and Meson's conventions. */
#define TK_USUAL_SKIP_STATUS 77
#define TK_HARD_ERROR_STATUS 99

/* Which frameworks' tests are told apart without being asked for. */
typedef enum {
    TK_SPLIT_NONE,
    TK_SPLIT_FUNCTIONS, /* those that a back end finds within one process */
    TK_SPLIT_ANY,       /* and those that their program can list */
} TkSplit;

typedef enum {
    TK_UNTIL_FAILURE,
    TK_UNTIL_SUCCESS,
    TK_UNTIL_IN_TIME,
} TkRepeatRule;

typedef struct TkJob {
    char *name;
    TkLaunch launch;
    GStrv tags;
    gboolean is_anonymous; /* its name is only its command, and no prefix for its tests' names */
    FILE *echo;            /* if set, it reads testkin's own input, and its output is copied here */
    gboolean is_fixture;
    gboolean may_be_empty;       /* it chooses among tests, and may find none */
    double timeout;              /* seconds; 0 for none of its own */
    gboolean insists_on_timeout; /* it was set for this very test, and so is not cut */
    TkSplit split;
    GStrv case_names; /* of its tests, if its runner has listed those */
    /* Its runner may start it several times, and the last one counts. */
    guint most_turns;
    TkRepeatRule repeat_rule;

    /* If set, the job is not run but given this outcome, for this reason. */
    char *refusal;
    TkOutcome refused_outcome;

    /* How its outcome is judged. The patterns are searched in its output, and may be NULL. */
    GRegex *pass_pattern;
    GRegex *fail_pattern;
    GRegex *skip_pattern;
    int skip_status;
    int pass_status;
    gboolean must_fail;
    gboolean may_crash;       /* if it must fail */
    gboolean has_hard_errors; /* which are no failure that it must have */
    gboolean speaks_tap;
    GStrv required_files;

    /* When it may start. The arrays hold other jobs of the plan. */
    GPtrArray *after;
    GPtrArray *setups; /* a part of `after`: it is skipped if one of them fails */
    GStrv locks;       /* no two jobs hold the same one at once */
    gboolean runs_alone;

    /* If it runs a part of another job: that one, whose command its tests are stored with. */
    const struct TkJob *whole;

    /* What its runner keeps with it; or NULL. */
    gpointer data;
    GDestroyNotify free_data;
} TkJob;

TkJob *tk_job_new(const char *name, const char *runner, const char *const *command);
TkJob *tk_job_from_launch(const char *name, const TkLaunch *launch);
/* One that starts and is judged as another is, and waits for none. */
TkJob *tk_job_copy(const TkJob *job);
/* One that starts as another does, and owns a temporary file of that name and text. The caller
 * frees `path`. */
TkJob *tk_job_with_file(const TkJob *job, const char *name, const char *text, char **path,
                        GError **error);
void tk_job_free(TkJob *job);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TkJob, tk_job_free)
/* An empty list that owns its jobs. */
GPtrArray *tk_jobs_new(void);

/* In seconds, or 0 for none. `limit` is testkin's own, or 0. */
double tk_job_timeout(const TkJob *job, double limit);
/* Appends [2], [3] and so on to its name, until that is not among `names`, and then adds it. */
void tk_job_name_apart(TkJob *job, GHashTable *names);
/* What one of its tests is called. The caller frees it. */
char *tk_job_name_of_part(const TkJob *job, const char *own_name);
/* The one that runs it: its program's framework, or else that of its launch. It may be NULL. */
const TkRunner *tk_job_runner(const TkJob *job);

/* The outcome of a finished command, and in `message` why, if it did not pass. */
TkOutcome tk_job_judge(const TkJob *job, const TkProcessResult *result, char **message);

/* Without a profile: for a command that was not run, or failed although none of its tests did. */
TkTest *tk_job_as_test(const TkJob *job, TkOutcome outcome, const char *message);
