#include "record/attempt.h"

#include "record/observation.h"
#include "util/error.h"

void tk_job_result_clear(TkJobResult *result) {
    g_clear_pointer(&result->tests, g_ptr_array_unref);
    g_free(result->unexplained_failure);
    *result = (TkJobResult){0};
}

static TkJobResult result_of_one(TkTest *test) {
    TkJobResult result = {.tests = tk_tests_new()};
    g_ptr_array_add(result.tests, test);
    return result;
}

TkJobResult tk_job_result_refused(const TkJob *job, TkOutcome outcome, const char *reason) {
    return result_of_one(tk_job_as_test(job, outcome, reason));
}

TkJobResult tk_job_result_whole(const TkJob *job, const TkProcessResult *process) {
    g_autofree char *message = NULL;
    TkOutcome outcome = tk_job_judge(job, process, &message);
    TkTest *test = tk_test_new(job->name);
    tk_test_add_run(test, outcome, process->seconds, message);
    if (process->end != TK_PROCESS_EXITED)
        tk_test_mark_partial(test, "it was cut short");
    return result_of_one(test);
}

void tk_job_result_set_tests(TkJobResult *result, GPtrArray *tests) {
    g_clear_pointer(&result->tests, g_ptr_array_unref);
    result->tests = tests;
}

static char *find_missing_file(const TkJob *job) {
    for (GStrv file = job->required_files; file && *file; file++) {
        g_autofree char *path = g_canonicalize_filename(*file, job->launch.folder);
        if (!g_file_test(path, G_FILE_TEST_EXISTS))
            return g_strdup_printf("it requires %s, which does not exist", path);
    }
    return NULL;
}

static void remove_unfinished(GPtrArray *tests) {
    for (guint index = tests->len; index-- > 0;) {
        const TkTest *test = tests->pdata[index];
        if (tk_test_latest_run(test)->outcome == TK_OUTCOME_UNKNOWN && test->partial_reason)
            g_ptr_array_remove_index(tests, index);
    }
}

gboolean tk_attempt_unobserved(const TkJob *job, double timeout, TkJobResult *result,
                               GError **error) {
    g_auto(TkProcessResult) process = {0};
    if (!tk_process_run(&(TkProcessRequest){.launch = &job->launch,
                                            .timeout = timeout,
                                            .echo = job->echo,
                                            .reads_input = job->echo != NULL},
                        &process, error))
        return FALSE;
    *result = tk_job_result_whole(job, &process);
    return process.end != TK_PROCESS_INTERRUPTED || tk_fail_interrupted(error);
}

gboolean tk_attempt_as_it_stands(const TkAttempt *attempt, TkJobResult *result, GError **error) {
    const TkJob *job = attempt->job;
    g_autoptr(TkObservation) observation = tk_observation_prepare(attempt, &job->launch, error);
    g_autoptr(GError) cause = NULL;
    if (!observation)
        return FALSE;
    if (!tk_observation_run(observation, &cause) && !tk_error_is(cause, TK_ERROR_INTERRUPTED)) {
        *result = tk_job_result_refused(job, TK_OUTCOME_ERROR, cause->message);
        return TRUE;
    }
    if (!tk_observation_collect(observation, result, error)) {
        tk_job_result_clear(result);
        return FALSE;
    }
    if (cause)
        remove_unfinished(result->tests);
    return !cause || tk_fail_from(error, &cause);
}

static gboolean needs_another_turn(const TkJob *job, const TkJobResult *result) {
    gboolean has_failed = result->unexplained_failure != NULL;
    gboolean was_late = FALSE;
    for (guint index = 0; index < result->tests->len; index++) {
        TkOutcome outcome = tk_test_latest_run(result->tests->pdata[index])->outcome;
        has_failed |= tk_outcome_is_failure(outcome);
        was_late |= outcome == TK_OUTCOME_TIMEOUT;
    }
    return job->repeat_rule == TK_UNTIL_IN_TIME
               ? was_late
               : has_failed == (job->repeat_rule == TK_UNTIL_SUCCESS);
}

static gboolean run_turns(const TkAttempt *attempt, TkJobResult *result, GError **error) {
    const TkRunner *runner = attempt->runner;
    const TkJob *job = attempt->job;
    guint turn = 0;
    do {
        tk_job_result_clear(result);
        if (!(runner && runner->run ? runner->run : tk_attempt_as_it_stands)(attempt, result,
                                                                             error))
            return FALSE;
    } while (++turn < job->most_turns && needs_another_turn(job, result));
    for (guint index = 0;
         turn > 1 && job->repeat_rule != TK_UNTIL_FAILURE && index < result->tests->len; index++)
        tk_test_add_tag(result->tests->pdata[index], TK_TAG_FLAKY);
    return TRUE;
}

gboolean tk_attempt(TkSession *session, const TkJob *job, TkJobResult *result, GError **error) {
    g_autofree char *missing = find_missing_file(job);
    if (job->refusal || missing) {
        *result = job->refusal ? tk_job_result_refused(job, job->refused_outcome, job->refusal)
                               : tk_job_result_refused(job, TK_OUTCOME_ERROR, missing);
        return TRUE;
    }
    gboolean has_run = run_turns(&(TkAttempt){session, job, tk_job_runner(job)}, result, error);
    g_autoptr(TkSecrets) secrets = tk_secrets_new(&job->launch);
    tk_secrets_mask_output(secrets, &result->unexplained_failure);
    for (guint index = 0; result->tests && index < result->tests->len; index++)
        tk_test_mask(result->tests->pdata[index], secrets);
    return has_run;
}
