#include "exec/job.h"

#include "exec/tap.h"
#include "util/folder.h"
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

static GRegex *share(GRegex *pattern) {
    return pattern ? g_regex_ref(pattern) : NULL;
}

TkJob *tk_job_copy(const TkJob *job) {
    TkJob *copy = tk_job_from_launch(job->name, &job->launch);
    copy->is_anonymous = job->is_anonymous;
    copy->timeout = job->timeout;
    copy->insists_on_timeout = job->insists_on_timeout;
    copy->pass_pattern = share(job->pass_pattern);
    copy->fail_pattern = share(job->fail_pattern);
    copy->skip_pattern = share(job->skip_pattern);
    copy->skip_status = job->skip_status;
    copy->pass_status = job->pass_status;
    copy->must_fail = job->must_fail;
    copy->may_crash = job->may_crash;
    copy->has_hard_errors = job->has_hard_errors;
    copy->speaks_tap = job->speaks_tap;
    return copy;
}

TkJob *tk_job_with_file(const TkJob *job, const char *name, const char *text, char **path,
                        GError **error) {
    TkFolder *folder = tk_folder_new(error);
    if (!folder)
        return NULL;
    g_autoptr(TkJob) own = tk_job_from_launch(job->name, &job->launch);
    own->is_anonymous = job->is_anonymous;
    own->data = folder;
    own->free_data = (GDestroyNotify)tk_folder_free;
    *path = g_build_filename(folder->path, name, NULL);
    return g_file_set_contents(*path, text, -1, error) ? g_steal_pointer(&own) : NULL;
}

void tk_job_free(TkJob *job) {
    g_free(job->name);
    tk_launch_clear(&job->launch);
    if (job->free_data)
        job->free_data(job->data);
    g_strfreev(job->tags);
    g_strfreev(job->case_names);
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

double tk_job_timeout(const TkJob *job, double limit) {
    gboolean is_own =
        job->timeout > 0 && (job->insists_on_timeout || limit == 0 || job->timeout < limit);
    return is_own ? job->timeout : limit;
}

void tk_job_name_apart(TkJob *job, GHashTable *names) {
    g_autofree char *plain = g_strdup(job->name);
    for (guint copy = 2; g_hash_table_contains(names, job->name); copy++) {
        g_free(job->name);
        job->name = g_strdup_printf("%s[%u]", plain, copy);
    }
    g_hash_table_insert(names, job->name, job);
}

char *tk_job_name_of_part(const TkJob *job, const char *own_name) {
    return job->is_anonymous ? g_strdup(own_name) : g_strconcat(job->name, "/", own_name, NULL);
}

const TkRunner *tk_job_runner(const TkJob *job) {
    const TkRunner *own = tk_runner_of(&job->launch);
    if (job->split != TK_SPLIT_ANY)
        return own && own->is_framework ? NULL : own;
    const TkRunner *framework =
        own && (own->backend || own->is_framework) ? NULL : tk_framework_of(&job->launch);
    return framework ? framework : own;
}

/* As ctest searches: each line ends in one LF. */
static gboolean is_found(const GRegex *pattern, const GString *output) {
    if (!pattern)
        return FALSE;
    g_autoptr(GString) lines = g_string_sized_new(output->len + 1);
    for (const char *next = output->str; next < output->str + output->len; next++) {
        if (next[0] != '\r' || next[1] != '\n')
            g_string_append_c(lines, *next);
    }
    if (lines->len > 0 && lines->str[lines->len - 1] != '\n')
        g_string_append_c(lines, '\n');
    return g_regex_match_full(pattern, lines->str, (gssize)lines->len, 0, 0, NULL, NULL);
}

/* These two come before `must_fail`. */

static TkOutcome judge_tap(const TkProcessResult *result, char **cause) {
    TkOutcome outcome = tk_tap_judge(result->output->str, cause);
    if (result->status == 0 || *cause)
        return outcome;
    *cause = g_strdup_printf("exit status %d", result->status);
    return TK_OUTCOME_ERROR;
}

static TkOutcome judge_exit(const TkJob *job, const TkProcessResult *result, char **cause) {
    if (result->status == job->skip_status || is_found(job->skip_pattern, result->output))
        return TK_OUTCOME_SKIPPED;
    if (is_found(job->fail_pattern, result->output))
        *cause = g_strdup("its output matches a pattern of failure");
    else if (job->pass_pattern && !is_found(job->pass_pattern, result->output))
        *cause = g_strdup("its output matches no pattern of success");
    else if (!job->pass_pattern && result->status != job->pass_status)
        *cause = g_strdup_printf("exit status %d", result->status);
    if (!*cause)
        return TK_OUTCOME_PASSED;
    return job->has_hard_errors && result->status == TK_HARD_ERROR_STATUS ? TK_OUTCOME_ERROR
                                                                          : TK_OUTCOME_FAILED;
}

static TkOutcome judge(const TkJob *job, const TkProcessResult *result, char **cause) {
    if (result->end == TK_PROCESS_INTERRUPTED)
        return TK_OUTCOME_UNKNOWN;
    if (result->end == TK_PROCESS_TIMED_OUT) {
        *cause = g_strdup_printf("stopped after %.1f s", result->seconds);
        return TK_OUTCOME_TIMEOUT;
    }
    if (result->end == TK_PROCESS_SIGNALLED && job->must_fail && job->may_crash && !job->speaks_tap)
        return TK_OUTCOME_PASSED;
    if (result->end == TK_PROCESS_SIGNALLED) {
        *cause = g_strdup_printf("signal %d (%s)", result->status, g_strsignal(result->status));
        return TK_OUTCOME_CRASHED;
    }
    TkOutcome outcome = job->speaks_tap ? judge_tap(result, cause) : judge_exit(job, result, cause);
    if (job->must_fail && outcome == TK_OUTCOME_FAILED) {
        g_clear_pointer(cause, g_free);
        return TK_OUTCOME_PASSED;
    }
    if (job->must_fail && outcome == TK_OUTCOME_PASSED) {
        *cause = g_strdup("it succeeded, but is expected to fail");
        return TK_OUTCOME_FAILED;
    }
    return outcome;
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
