#include "exec/job.h"

#include "util/output.h"

#include <math.h>
#include <string.h>

TkJob *tk_job_from_launch(const char *name, const TkLaunch *launch) {
    TkJob *job = g_new0(TkJob, 1);
    g_autoptr(TkSecrets) secrets = tk_secrets_new(launch);
    job->name = g_strdup(name);
    tk_secrets_mask_name(secrets, &job->name);
    tk_launch_copy(&job->launch, launch);
    job->skip_status = TK_NO_SKIP_STATUS;
    job->after = g_ptr_array_new();
    job->setups = g_ptr_array_new();
    return job;
}

TkJob *tk_job_new(const char *name, const char *runner, const char *const *command) {
    g_autofree char *folder = g_get_current_dir();
    return tk_job_from_launch(name,
                              &(TkLaunch){(char *)runner, (char *)name, (GStrv)command, folder});
}

void tk_job_free(TkJob *job) {
    g_free(job->name);
    tk_launch_clear(&job->launch);
    if (job->data)
        job->free_data(job->data);
    g_strfreev(job->tags);
    g_free(job->refusal);
    g_clear_pointer(&job->pass_pattern, g_regex_unref);
    g_clear_pointer(&job->fail_pattern, g_regex_unref);
    g_clear_pointer(&job->skip_pattern, g_regex_unref);
    g_strfreev(job->required_files);
    g_ptr_array_unref(job->after);
    g_ptr_array_unref(job->setups);
    g_strfreev(job->locks);
    g_free(job);
}

GPtrArray *tk_jobs_new(void) {
    return g_ptr_array_new_with_free_func((GDestroyNotify)tk_job_free);
}

TkTest *tk_job_as_test(const TkJob *job, TkOutcome outcome, const char *message) {
    TkTest *test = tk_test_new(job->name);
    tk_test_add_run(test, outcome, NAN, message);
    return test;
}

static gboolean is_found(const GRegex *pattern, const GString *output) {
    return pattern &&
           g_regex_match_full(pattern, output->str, (gssize)output->len, 0, 0, NULL, NULL);
}

/* Why an ordinary exit counts as a failure, before `must_fail`; NULL if it does not. */
static char *find_fault(const TkJob *job, const TkProcessResult *result) {
    if (is_found(job->fail_pattern, result->output))
        return g_strdup("its output matches a pattern of failure");
    if (job->pass_pattern)
        return is_found(job->pass_pattern, result->output)
                   ? NULL
                   : g_strdup("its output matches no pattern of success");
    return result->status != 0 ? g_strdup_printf("exit status %d", result->status) : NULL;
}

static TkOutcome judge(const TkJob *job, const TkProcessResult *result, char **cause) {
    if (result->end == TK_PROCESS_INTERRUPTED)
        return TK_OUTCOME_UNKNOWN;
    if (result->end == TK_PROCESS_TIMED_OUT) {
        *cause = g_strdup_printf("stopped after %.1f s", result->seconds);
        return TK_OUTCOME_TIMEOUT;
    }
    if (result->end == TK_PROCESS_SIGNALLED) {
        *cause = g_strdup_printf("signal %d (%s)", result->status, g_strsignal(result->status));
        return TK_OUTCOME_CRASHED;
    }
    if (result->status == job->skip_status || is_found(job->skip_pattern, result->output))
        return TK_OUTCOME_SKIPPED;
    *cause = find_fault(job, result);
    if (job->must_fail && *cause)
        g_clear_pointer(cause, g_free);
    else if (job->must_fail)
        *cause = g_strdup("it succeeded, but is expected to fail");
    return *cause ? TK_OUTCOME_FAILED : TK_OUTCOME_PASSED;
}

TkOutcome tk_job_judge(const TkJob *job, const TkProcessResult *result, char **message) {
    g_autofree char *cause = NULL;
    TkOutcome outcome = judge(job, result, &cause);
    if (cause) {
        g_autofree char *tail = tk_output_tail(result->output->str, result->output->len);
        *message = g_strchomp(g_strconcat(cause, "\n", tail, NULL));
    }
    return outcome;
}
