#include "record/recorder.h"

#include "exec/schedule.h"
#include "record/attempt.h"
#include "record/empty_recording.h"
#include "record/presence.h"
#include "record/recipes.h"
#include "record/repeats.h"
#include "record/retirement.h"
#include "record/snapshots.h"
#include "util/error.h"
#include "util/strings.h"

#include <string.h>

typedef struct {
    const char *name; /* NULL if it was interrupted, and must run again */
    GPtrArray *tests;
    GHashTable *drafts; /* the names of those that they replace; or NULL */
} FinishedJob;

/* The session's mutex guards all of it. */
typedef struct {
    const TkRecordOptions *options;
    TkSession *session;
    TkStore *store;
    TkRecording recording;
    GArray *unstored; /* of FinishedJob */
    gboolean has_profiles;
    gboolean has_boundaries;
    GHashTable *drafts; /* for each TkJob, the set of the names of those that are stored */
    TkPresences *presences;
    gint64 start; /* in microseconds since 1970 */
    TkRecordSummary *summary;
    GError *error;
} Recorder;

static void clear_finished_job(gpointer finished) {
    g_ptr_array_unref(((FinishedJob *)finished)->tests);
}

static TkLaunch masked_launch(const TkJob *job) {
    TkLaunch launch;
    tk_launch_copy(&launch, job->whole ? &job->whole->launch : &job->launch);
    tk_launch_mask(&launch);
    return launch;
}

static void describe_test(const Recorder *recorder, TkTest *test, const TkJob *job,
                          const TkLaunch *masked) {
    if (test->launch.runner)
        return;
    TkSession *session = recorder->session;
    tk_launch_copy(&test->launch, masked);
    test->scope = tk_scope_describe(&session->options.scope);
    if (test->definition.file)
        tk_definition_complete(recorder->presences, session->options.scope.root, &test->definition);
    for (GStrv tag = job->tags; tag && *tag; tag++)
        tk_test_add_tag(test, *tag);
    if (job->is_fixture)
        tk_test_add_tag(test, TK_TAG_FIXTURE);
    if (test->recipe)
        tk_recipe_finish(session, test);
}

static void count_test(TkRecordSummary *summary, const TkTest *test) {
    TkOutcome outcome = tk_test_latest_run(test)->outcome;
    summary->test_count++;
    summary->outcomes[outcome]++;
    summary->flaky += tk_test_is_flaky(test);
    summary->varying += tk_test_has_tag(test, TK_TAG_VARIES);
    summary->partial += tk_test_has_tag(test, TK_TAG_PARTIAL);
    summary->empty += outcome == TK_OUTCOME_PASSED && tk_profile_is_empty(&test->profile) &&
                      !test->partial_reason;
}

static void store_tests(Recorder *recorder, const char *job, const GPtrArray *tests,
                        GHashTable *drafts) {
    const TkInventory *inventory = recorder->session->inventory;
    recorder->summary->has_stored |=
        tk_store_add_job(recorder->store, &recorder->recording, job, inventory->sites,
                         inventory->mutants, tests, drafts, &recorder->error);
}

static void store_early(gpointer data, const TkJob *job, const GPtrArray *tests) {
    Recorder *recorder = data;
    g_autoptr(GPtrArray) fresh = g_ptr_array_new();
    g_autoptr(TkSecrets) secrets = tk_secrets_new(&job->launch);
    g_auto(TkLaunch) launch = masked_launch(job);
    for (guint index = 0; index < tests->len; index++) {
        TkTest *test = tests->pdata[index];
        if (test->is_stored)
            continue;
        tk_test_mask(test, secrets);
        describe_test(recorder, test, job, &launch);
        recorder->has_profiles |= !tk_profile_is_empty(&test->profile);
        g_ptr_array_add(fresh, test);
    }
    if (!recorder->has_profiles || recorder->error || fresh->len == 0)
        return;
    store_tests(recorder, NULL, fresh, NULL);
    for (guint index = 0; index < fresh->len; index++)
        ((TkTest *)fresh->pdata[index])->is_stored = TRUE;
}

static void store_drafts(gpointer data, const TkJob *job, const GPtrArray *tests) {
    Recorder *recorder = data;
    if (!g_hash_table_contains(recorder->drafts, job))
        g_hash_table_insert(recorder->drafts, (gpointer)job, tk_string_table_new());
    GHashTable *names = g_hash_table_lookup(recorder->drafts, job);
    g_autoptr(GPtrArray) fresh = g_ptr_array_new();
    g_autoptr(TkSecrets) secrets = tk_secrets_new(&job->launch);
    g_auto(TkLaunch) launch = masked_launch(job);
    for (guint index = 0; index < tests->len; index++) {
        TkTest *test = tests->pdata[index];
        tk_test_mask(test, secrets);
        if (tk_profile_is_empty(&test->profile) || !g_hash_table_add(names, g_strdup(test->name)))
            continue;
        test->is_draft = TRUE;
        tk_test_mark_partial(test, "its command had not ended when it was stored");
        describe_test(recorder, test, job, &launch);
        g_ptr_array_add(fresh, test);
    }
    if (fresh->len > 0 && !recorder->error)
        store_tests(recorder, NULL, fresh, NULL);
}

/* A program that was built without probes must not wipe out the profiles that the store has. */
static gboolean store_finished_jobs(Recorder *recorder) {
    if (!recorder->has_profiles)
        return TRUE;
    for (guint index = 0; index < recorder->unstored->len && !recorder->error; index++) {
        FinishedJob finished = g_array_index(recorder->unstored, FinishedJob, index);
        store_tests(recorder, finished.name, finished.tests, finished.drafts);
    }
    g_array_set_size(recorder->unstored, 0);
    return recorder->error == NULL;
}

/* `notes` gathers what the attempts' results said. */
static TkJobEnd finish_job(Recorder *recorder, const TkJob *job, FinishedJob finished,
                           const TkJobResult *notes) {
    g_auto(TkLaunch) launch = masked_launch(job);
    TK_SESSION_LOCK(recorder->session);
    TkRecordSummary *summary = recorder->summary;
    recorder->has_boundaries |= notes->has_boundaries;
    summary->has_code_outside_tests |= notes->has_code_outside_tests;
    gboolean counts = recorder->has_boundaries || !recorder->options->session.functions.tests;
    gboolean has_failed = notes->unexplained_failure != NULL;
    for (guint index = 0; index < finished.tests->len; index++) {
        TkTest *test = finished.tests->pdata[index];
        describe_test(recorder, test, job, &launch);
        count_test(summary, test);
        has_failed |= tk_test_has_ever_failed(test);
        recorder->has_profiles |= counts && !tk_profile_is_empty(&test->profile);
    }
    summary->has_failures |= has_failed;
    summary->failed_commands += notes->unexplained_failure != NULL;
    summary->is_one_test =
        job->is_anonymous && job->split != TK_SPLIT_NONE && !notes->has_boundaries;
    summary->jobs_done++;
    recorder->options->observer(job, finished.tests, notes->unexplained_failure, summary);

    if (notes->unexplained_failure) {
        TkTest *whole = tk_job_as_test(job, TK_OUTCOME_ERROR, notes->unexplained_failure);
        describe_test(recorder, whole, job, &launch);
        g_ptr_array_add(finished.tests, whole);
    }
    finished.drafts = g_hash_table_lookup(recorder->drafts, job);
    g_array_append_val(recorder->unstored, finished);
    if (!store_finished_jobs(recorder))
        return TK_JOB_STOPS_ALL;
    return has_failed ? TK_JOB_FAILED : TK_JOB_SUCCEEDED;
}

/* Takes `error`. */
static TkJobEnd stop(Recorder *recorder, GError *error) {
    TK_SESSION_LOCK(recorder->session);
    if (recorder->error)
        g_clear_error(&error);
    else
        recorder->error = error;
    return TK_JOB_STOPS_ALL;
}

static TkJobEnd run_job(const TkJob *job, const TkJob *failed_setup, gpointer data) {
    Recorder *recorder = data;
    g_autoptr(GPtrArray) attempts =
        g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_auto(TkJobResult) notes = {0};
    /* A fixture may not bear being set up twice. */
    guint repeats =
        job->refusal || failed_setup || job->is_fixture ? 1 : recorder->options->repeats;
    for (guint attempt = 0; attempt < repeats; attempt++) {
        g_auto(TkJobResult) result = {0};
        GError *error = NULL;
        if (failed_setup && !job->refusal) {
            g_autofree char *reason = g_strdup_printf("its fixture %s failed", failed_setup->name);
            result = tk_job_result_refused(job, TK_OUTCOME_SKIPPED, reason);
        } else if (!tk_attempt(recorder->session, job, &result, &error)) {
            if (tk_error_is(error, TK_ERROR_INTERRUPTED) && repeats == 1 && result.tests &&
                result.tests->len > 0)
                finish_job(recorder, job, (FinishedJob){NULL, g_ptr_array_ref(result.tests)},
                           &result);
            return stop(recorder, error);
        }
        g_ptr_array_add(attempts, g_steal_pointer(&result.tests));
        notes.has_boundaries |= result.has_boundaries;
        notes.has_code_outside_tests |= result.has_code_outside_tests;
        if (!notes.unexplained_failure)
            notes.unexplained_failure = g_steal_pointer(&result.unexplained_failure);
    }
    TkJobEnd end =
        finish_job(recorder, job, (FinishedJob){job->name, tk_repeats_join(attempts)}, &notes);
    return failed_setup && end == TK_JOB_SUCCEEDED ? TK_JOB_FAILED : end;
}

/* A job runs again if its command has changed, or if it is a fixture: what it set up may be gone.
 */
static GPtrArray *jobs_to_run(Recorder *recorder, const GPtrArray *jobs, GError **error) {
    g_autoptr(GHashTable) done = recorder->options->resumes
                                     ? tk_store_resume(recorder->store, &recorder->recording, error)
                                     : g_hash_table_new(NULL, NULL);
    if (!done)
        return NULL;
    recorder->has_profiles = recorder->recording.id != 0 || recorder->options->allows_empty;
    GPtrArray *remaining = g_ptr_array_new();
    for (guint index = 0; index < jobs->len; index++) {
        TkJob *job = jobs->pdata[index];
        const TkLaunch *earlier = g_hash_table_lookup(done, job->name);
        g_auto(TkLaunch) launch = earlier ? masked_launch(job) : (TkLaunch){0};
        if (job->is_fixture || !earlier || !tk_launch_equal(earlier, &launch))
            g_ptr_array_add(remaining, job);
    }
    recorder->summary->job_count = remaining->len;
    recorder->summary->jobs_resumed = jobs->len - remaining->len;
    return remaining;
}

static void summarise_sources(TkRecordSummary *summary, const TkInventory *inventory) {
    for (TkSourceKind kind = 0; kind < TK_SOURCE_KIND_COUNT; kind++)
        summary->files[kind] = tk_inventory_file_names(inventory, kind);
    summary->gaps = g_ptr_array_ref(inventory->gaps);
    summary->has_optimised_code = inventory->has_optimised_code;
    summary->has_inlined_code = inventory->has_inlined_code;
}

static gboolean explain_empty_recording(const Recorder *recorder, GError **error) {
    g_autoptr(GPtrArray) tests = g_ptr_array_new();
    for (guint index = 0; index < recorder->unstored->len; index++)
        g_ptr_array_extend(tests, g_array_index(recorder->unstored, FinishedJob, index).tests, NULL,
                           NULL);
    TkEmptyRecording empty = {.options = &recorder->options->session,
                              .summary = recorder->summary,
                              .tests = tests,
                              .has_boundaries = recorder->has_boundaries};
    return tk_empty_recording_explain(&empty, error);
}

static gboolean finish_recording(const Recorder *recorder, GError **error) {
    g_autoptr(TkSuite) roll = tk_store_load_roll(recorder->store, error);
    if (!roll)
        return FALSE;
    g_autoptr(GPtrArray) gone = g_ptr_array_new();
    g_autoptr(GPtrArray) doubted = g_ptr_array_new();
    g_autoptr(TkSnapshot) snapshot = tk_snapshot_take(recorder->recording.root, recorder->start);
    TkConclusion conclusion = {gone, doubted, snapshot};
    recorder->summary->unconfirmed = tk_retirement_decide(roll, &recorder->recording, &conclusion);
    recorder->summary->retired = gone->len;
    return tk_store_finish(recorder->store, &recorder->recording, &conclusion, error);
}

static gboolean run_recording(Recorder *recorder, const GPtrArray *jobs, GError **error) {
    TkRecordSummary *summary = recorder->summary;
    g_autoptr(GPtrArray) remaining = jobs_to_run(recorder, jobs, error);
    if (!remaining || !tk_schedule(remaining, recorder->options->threads, run_job, recorder, error))
        return FALSE;
    tk_inventory_note_idle_includes(recorder->session->inventory);
    summary->is_one_test &= jobs->len == 1 && summary->test_count == 1;
    summarise_sources(summary, recorder->session->inventory);
    if (recorder->error)
        return tk_fail_from(error, &recorder->error);
    if (!recorder->has_profiles)
        return explain_empty_recording(recorder, error);
    return finish_recording(recorder, error);
}

gboolean tk_record(TkStore *store, const GPtrArray *jobs, const TkRecordOptions *options,
                   TkRecordSummary *summary, GError **error) {
    g_autoptr(TkSession) session = tk_session_new(&options->session);
    g_autoptr(GArray) unstored = g_array_new(FALSE, FALSE, sizeof(FinishedJob));
    g_array_set_clear_func(unstored, clear_finished_job);
    g_autoptr(TkPresences) presences = tk_presences_new();
    g_autoptr(GHashTable) other_suites = tk_string_table_new();
    summary->longer_names = tk_string_table_new();
    g_autoptr(GHashTable) drafts =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_hash_table_unref);
    Recorder recorder = {.options = options,
                         .session = session,
                         .store = store,
                         .recording = {options->suite, options->session.scope.root,
                                       options->listing, .other_suites = other_suites,
                                       summary->longer_names},
                         .unstored = unstored,
                         .drafts = drafts,
                         .presences = presences,
                         .start = g_get_real_time(),
                         .summary = summary};
    session->store_early = options->repeats == 1 ? store_early : NULL;
    session->store_drafts = options->repeats == 1 ? store_drafts : NULL;
    session->recorder = &recorder;
    return run_recording(&recorder, jobs, error);
}

void tk_record_summary_clear(TkRecordSummary *summary) {
    g_clear_pointer(&summary->longer_names, g_hash_table_unref);
    g_clear_pointer(&summary->gaps, g_ptr_array_unref);
    for (TkSourceKind kind = 0; kind < TK_SOURCE_KIND_COUNT; kind++)
        g_clear_pointer(&summary->files[kind], g_strfreev);
}
