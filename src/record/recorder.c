#include "record/recorder.h"

#include "record/attempt.h"
#include "record/callgrind.h"
#include "record/empty_recording.h"
#include "record/repeats.h"
#include "record/schedule.h"
#include "suite/error.h"

#include <string.h>

typedef struct {
    const char *name; /* NULL if it was interrupted, and must run again */
    GPtrArray *tests;
} FinishedJob;

/* The context's mutex guards all of it. */
typedef struct {
    const TkRecordOptions *options;
    TkAttemptContext context;
    TkStore *store;
    TkRecording recording;
    GArray *unstored; /* of FinishedJob */
    gboolean has_profiles;
    gboolean has_boundaries;
    TkRecordSummary *summary;
    GError *error;
} Recorder;

static void clear_finished_job(gpointer finished) {
    g_ptr_array_unref(((FinishedJob *)finished)->tests);
}

static void describe_test(TkTest *test, const TkJob *job) {
    tk_launch_copy(&test->launch, &job->launch);
    for (GStrv tag = job->tags; tag && *tag; tag++)
        tk_test_add_tag(test, *tag);
    if (job->is_fixture)
        tk_test_add_tag(test, TK_TAG_FIXTURE);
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

/* A program that was built without probes must not wipe out the profiles that the store has. */
static gboolean store_finished_jobs(Recorder *recorder) {
    if (!recorder->has_profiles)
        return TRUE;
    for (guint index = 0; index < recorder->unstored->len && !recorder->error; index++) {
        FinishedJob finished = g_array_index(recorder->unstored, FinishedJob, index);
        recorder->summary->has_stored |=
            tk_store_add_job(recorder->store, &recorder->recording, finished.name,
                             recorder->context.inventory->sites, finished.tests, &recorder->error);
    }
    g_array_set_size(recorder->unstored, 0);
    return recorder->error == NULL;
}

/* `notes` gathers what the attempts' splits said. */
static TkJobEnd finish_job(Recorder *recorder, const TkJob *job, FinishedJob finished,
                           const TkSplit *notes) {
    G_GNUC_UNUSED g_autoptr(GMutexLocker) lock = g_mutex_locker_new(recorder->context.mutex);
    TkRecordSummary *summary = recorder->summary;
    recorder->has_boundaries |= notes->has_boundaries;
    summary->has_code_outside_tests |= notes->has_code_outside_tests;
    gboolean counts = recorder->has_boundaries || !recorder->options->functions.tests;
    gboolean has_failed = notes->unexplained_failure != NULL;
    for (guint index = 0; index < finished.tests->len; index++) {
        TkTest *test = finished.tests->pdata[index];
        describe_test(test, job);
        count_test(summary, test);
        has_failed |= tk_test_has_ever_failed(test);
        recorder->has_profiles |= counts && !tk_profile_is_empty(&test->profile);
    }
    summary->has_failures |= has_failed;
    summary->jobs_done++;
    recorder->options->observer(job, finished.tests, notes->unexplained_failure, summary);

    if (notes->unexplained_failure) {
        TkTest *whole = tk_job_as_test(job, TK_OUTCOME_ERROR, notes->unexplained_failure);
        describe_test(whole, job);
        g_ptr_array_add(finished.tests, whole);
    }
    g_array_append_val(recorder->unstored, finished);
    if (!store_finished_jobs(recorder))
        return TK_JOB_STOPS_ALL;
    return has_failed ? TK_JOB_FAILED : TK_JOB_SUCCEEDED;
}

/* Takes `error`, which is NULL after an interrupt. */
static TkJobEnd stop(Recorder *recorder, GError *error) {
    G_GNUC_UNUSED g_autoptr(GMutexLocker) lock = g_mutex_locker_new(recorder->context.mutex);
    recorder->summary->was_interrupted |= error == NULL;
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
    g_auto(TkSplit) notes = {0};
    /* A fixture may not bear being set up twice. */
    guint repeats =
        job->refusal || failed_setup || job->is_fixture ? 1 : recorder->options->repeats;
    for (guint attempt = 0; attempt < repeats; attempt++) {
        g_auto(TkSplit) split = {0};
        GError *error = NULL;
        if (job->refusal) {
            split = tk_attempt_refused(job, job->refused_outcome, job->refusal);
        } else if (failed_setup) {
            g_autofree char *reason = g_strdup_printf("its fixture %s failed", failed_setup->name);
            split = tk_attempt_refused(job, TK_OUTCOME_SKIPPED, reason);
        } else if (!tk_attempt(&recorder->context, job, &split, &error)) {
            if (repeats == 1 && split.tests && split.tests->len > 0)
                finish_job(recorder, job, (FinishedJob){NULL, g_ptr_array_ref(split.tests)},
                           &split);
            return stop(recorder, error);
        }
        g_ptr_array_add(attempts, g_steal_pointer(&split.tests));
        notes.has_boundaries |= split.has_boundaries;
        notes.has_code_outside_tests |= split.has_code_outside_tests;
        if (!notes.unexplained_failure)
            notes.unexplained_failure = g_steal_pointer(&split.unexplained_failure);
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
    recorder->has_profiles = recorder->recording.id != 0;
    GPtrArray *remaining = g_ptr_array_new();
    for (guint index = 0; index < jobs->len; index++) {
        TkJob *job = jobs->pdata[index];
        const TkLaunch *earlier = g_hash_table_lookup(done, job->name);
        if (job->is_fixture || !earlier || !tk_launch_equal(earlier, &job->launch))
            g_ptr_array_add(remaining, job);
    }
    recorder->summary->job_count = remaining->len;
    recorder->summary->jobs_resumed = jobs->len - remaining->len;
    return remaining;
}

static void take_stock_of_coverage(const TkAttemptContext *context) {
    g_autoptr(GList) files = g_hash_table_get_values(context->covered_files->by_path);
    for (const GList *link = files; link; link = link->next) {
        const TkCoveredFile *file = link->data;
        tk_inventory_file(context->inventory, file->path, file->kind)->holds_function |=
            file->has_run;
    }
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
    return tk_empty_recording_explain(
        &(TkEmptyRecording){recorder->options, recorder->summary, tests, recorder->has_boundaries},
        error);
}

static gboolean run_recording(Recorder *recorder, const GPtrArray *jobs, GError **error) {
    TkRecordSummary *summary = recorder->summary;
    g_autoptr(GPtrArray) remaining = jobs_to_run(recorder, jobs, error);
    if (!remaining || !tk_schedule(remaining, recorder->options->threads, run_job, recorder, error))
        return FALSE;
    take_stock_of_coverage(&recorder->context);
    tk_inventory_note_idle_includes(recorder->context.inventory);
    summarise_sources(summary, recorder->context.inventory);
    if (recorder->error) {
        g_propagate_error(error, recorder->error);
        return FALSE;
    }
    if (summary->was_interrupted)
        return TRUE;
    if (!recorder->has_profiles)
        return explain_empty_recording(recorder, error);
    return tk_store_finish(recorder->store, &recorder->recording, &summary->retired, error);
}

gboolean tk_record(TkStore *store, const GPtrArray *jobs, const TkRecordOptions *options,
                   TkRecordSummary *summary, GError **error) {
    g_autoptr(TkInventory) inventory = tk_inventory_new(&options->scope);
    g_autoptr(TkCoveredFiles) covered_files =
        tk_covered_files_new(inventory->sites, &options->scope);
    g_autoptr(TkCatalog) catalog = tk_catalog_new(inventory);
    g_autoptr(TkBinaries) binaries = options->is_binary ? tk_binaries_new(inventory) : NULL;
    g_autoptr(GPtrArray) strays = g_ptr_array_new_with_free_func(
        binaries ? (GDestroyNotify)tk_callgrind_free : (GDestroyNotify)tk_channel_free);
    g_autoptr(GArray) unstored = g_array_new(FALSE, FALSE, sizeof(FinishedJob));
    g_array_set_clear_func(unstored, clear_finished_job);
    GMutex mutex;
    g_mutex_init(&mutex);
    Recorder recorder = {.options = options,
                         .context = {options->functions, options->timeout, options->is_light,
                                     options->interrupt, options->java_agent, options->has_calls,
                                     options->splits_subtests, .mutex = &mutex, inventory,
                                     covered_files, catalog, binaries, strays},
                         .store = store,
                         .recording = {options->suite, options->scope.root, options->listing},
                         .unstored = unstored,
                         .summary = summary};
    gboolean has_succeeded = run_recording(&recorder, jobs, error);
    summary->taken_test = recorder.recording.taken_test;
    summary->other_suite = recorder.recording.other_suite;
    g_mutex_clear(&mutex);
    return has_succeeded;
}

void tk_record_summary_clear(TkRecordSummary *summary) {
    g_clear_pointer(&summary->taken_test, g_free);
    g_clear_pointer(&summary->other_suite, g_free);
    g_clear_pointer(&summary->gaps, g_ptr_array_unref);
    for (TkSourceKind kind = 0; kind < TK_SOURCE_KIND_COUNT; kind++)
        g_clear_pointer(&summary->files[kind], g_strfreev);
}
