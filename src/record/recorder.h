/* Runs a suite's jobs and stores each one's tests as it finishes. */
#pragma once

#include "record/channel.h"
#include "record/inventory.h"
#include "record/job.h"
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
    guint empty; /* of those that passed */
    guint retired;
    gboolean has_failures;
    gboolean has_code_outside_tests;
    gboolean has_optimised_code;
    gboolean has_inlined_code;
    gboolean was_interrupted;
    gboolean has_stored;
    char *taken_test; /* see TkRecording */
    char *other_suite;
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
    TkScope scope;
    TkFunctionGlobs functions;
    guint threads;
    guint repeats;
    double timeout;
    gboolean is_light;
    gboolean is_binary;     /* the programs were not built with `testkin cc` */
    const char *java_agent; /* the path of the library; NULL if testkin was built without it */
    gboolean has_calls;
    gboolean resumes;
    gboolean splits_subtests; /* Go's */
    int interrupt;            /* see TkProcessRequest */
    TkRecordObserver observer;
} TkRecordOptions;

/* Nothing is stored until some test has a profile; if none has, that is an error. Failing tests and
 * an interrupt are not. */
gboolean tk_record(TkStore *store, const GPtrArray *jobs, const TkRecordOptions *options,
                   TkRecordSummary *summary, GError **error);
void tk_record_summary_clear(TkRecordSummary *summary);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TkRecordSummary, tk_record_summary_clear)
