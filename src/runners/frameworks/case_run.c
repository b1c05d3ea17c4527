#include "runners/frameworks/case_run.h"

#include "util/error.h"
#include "util/folder.h"

/* Of namesakes, the first at that place that has not been reported yet. */
static TkCase *find_listed(const TkCaseProgram *program, const TkCase *ending,
                           GHashTable *endings) {
    g_autofree char *plain = g_strstrip(g_strdup(ending->spelling));
    const GPtrArray *namesakes = g_hash_table_lookup(program->by_spelling, plain);
    for (guint index = 0; namesakes && index < namesakes->len; index++) {
        TkCase *own = namesakes->pdata[index];
        if (namesakes->len == 1 ||
            (own->line == ending->line && g_str_equal(own->file, ending->file) &&
             !g_hash_table_contains(endings, own)))
            return own;
    }
    return NULL;
}

/* Some frameworks report all that a filter leaves out as skipped. A case that was repeated keeps
 * its first failure. */
static void match_endings(TkCaseRun *run, const TkCaseProgram *program, const GPtrArray *chosen) {
    g_autoptr(GHashTable) wanted = g_hash_table_new(NULL, NULL);
    for (guint index = 0; index < (chosen ? chosen : program->cases)->len; index++)
        g_hash_table_add(wanted, (chosen ? chosen : program->cases)->pdata[index]);
    g_autoptr(GHashTable) strangers = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint index = 0; index < run->report->cases->len; index++) {
        TkCase *ending = run->report->cases->pdata[index];
        TkCase *own = find_listed(program, ending, run->endings);
        if (ending->outcome == TK_OUTCOME_SKIPPED && !g_hash_table_contains(wanted, own))
            continue;
        if (!own &&
            (!*ending->spelling || g_hash_table_contains(program->by_name, ending->spelling) ||
             !g_hash_table_add(strangers, ending->spelling)))
            continue;
        if (!own) {
            ending->name = g_strdup(ending->spelling);
            own = ending;
        }
        if (!g_hash_table_contains(run->endings, own))
            g_ptr_array_add(run->cases, own);
        if (!tk_outcome_is_failure(tk_case_run_outcome(run, own)))
            g_hash_table_insert(run->endings, own, ending);
    }
}

/* To name a disabled case may enable it. */
static GPtrArray *find_enabled(const GPtrArray *cases) {
    GPtrArray *enabled = g_ptr_array_new();
    for (guint index = 0; index < cases->len; index++) {
        if (!((const TkCase *)cases->pdata[index])->is_disabled)
            g_ptr_array_add(enabled, cases->pdata[index]);
    }
    return enabled;
}

gboolean tk_case_run(const TkAttempt *attempt, const TkCaseProgram *program,
                     const GPtrArray *chosen, TkCaseManner manner, TkCaseRun *run, GError **error) {
    g_autoptr(TkFolder) folder = tk_folder_new(error);
    if (!folder)
        return FALSE;
    g_autofree char *path = g_build_filename(folder->path, "report.xml", NULL);
    g_autoptr(GPtrArray) enabled = chosen ? find_enabled(chosen) : NULL;
    g_autoptr(TkJob) job = tk_case_program_job(program, enabled, path);
    job->echo = chosen ? NULL : attempt->job->echo;
    double limit = attempt->session->options.timeout *
                   (chosen && manner == TK_CASES_PATIENTLY ? chosen->len : 1);
    if (enabled && enabled->len == 0)
        run->result = tk_job_result_refused(job, TK_OUTCOME_SKIPPED, NULL);
    else if (!(manner == TK_CASES_OBSERVED
                   ? tk_attempt_as_it_stands(&(TkAttempt){attempt->session, job, attempt->runner},
                                             &run->result, error)
                   : tk_attempt_unobserved(job, tk_job_timeout(job, limit), &run->result, error)))
        return FALSE;
    run->report = tk_case_report_read(path, &program->framework->report, program);
    run->cases = g_ptr_array_new();
    run->endings = g_hash_table_new(NULL, NULL);
    match_endings(run, program, chosen);
    return TRUE;
}

void tk_case_run_clear(TkCaseRun *run) {
    tk_job_result_clear(&run->result);
    g_clear_pointer(&run->report, tk_case_report_free);
    g_clear_pointer(&run->cases, g_ptr_array_unref);
    g_clear_pointer(&run->endings, g_hash_table_unref);
}

TkOutcome tk_case_run_outcome(const TkCaseRun *run, const TkCase *listed) {
    const TkCase *ending = g_hash_table_lookup(run->endings, listed);
    return ending ? ending->outcome : TK_OUTCOME_UNKNOWN;
}

gboolean tk_cases_fit_a_filter(const GPtrArray *cases) {
    const gsize longest_names = 50000;
    gsize length = 0;
    for (guint index = 0; index < cases->len; index++)
        length += strlen(((const TkCase *)cases->pdata[index])->spelling) + 1;
    return length <= longest_names;
}
