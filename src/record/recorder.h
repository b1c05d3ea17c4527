/* Runs a suite's jobs and stores each one's tests as it finishes. */
#pragma once

#include "exec/job.h"
#include "record/session.h"
#include "store/store.h"

typedef struct {
    guint job_count; /* to run this time */
    guint jobs_done;
    guint jobs_resumed; /* done by the recording that this one continues */
    guint test_count;
    guint outcomes[TK_OUTCOME_COUNT];
    guint flaky;
    guint varying;
    guint partial;
    guint empty;           /* of those that passed */
    guint failed_commands; /* although none of their tests did */
    guint retired;
    guint unconfirmed; /* of earlier recordings */
    gboolean has_failures;
    gboolean has_code_outside_tests;
    gboolean has_optimised_code;
    gboolean has_inlined_code;
    gboolean is_one_test; /* a command that the user has not called one */
    gboolean has_stored;
    GHashTable *longer_names; /* see TkRecording; or NULL */
    GStrv files[TK_SOURCE_KIND_COUNT];
    GPtrArray *gaps; /* of TkGap; or NULL */
} TkRecordSummary;

/* Told of each finished job, on one thread at a time. `failure` is NULL, or says why its command
 * failed although none of its `tests` (TkTest) did. */
typedef void (*TkRecordObserver)(const TkJob *job, const GPtrArray *tests, const char *failure,
                                 const TkRecordSummary *summary);

typedef struct {
    const char *suite;
    const char *listing; /* see TkTest */
    TkSessionOptions session;
    guint threads;
    guint repeats;
    gboolean resumes;
    gboolean allows_empty;
    TkRecordObserver observer;
} TkRecordOptions;

/* Unless it `allows_empty`, nothing is stored until some test has a profile; if none has, that is
 * an error. Failing tests are not. After an error or an interrupt, the finished tests stay stored.
 */
gboolean tk_record(TkStore *store, const GPtrArray *jobs, const TkRecordOptions *options,
                   TkRecordSummary *summary, GError **error);
void tk_record_summary_clear(TkRecordSummary *summary);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TkRecordSummary, tk_record_summary_clear)
