#include "cli/imports.h"
#include "cli/messages.h"
#include "formats/junit_match.h"
#include "util/error.h"
#include "util/strings.h"

#include <math.h>

static void tell_unreported(const TkSuite *suite, const TkSuite *results) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint number = 0, unused = 0; number < tk_suite_size(suite); number++) {
        if (!tk_suite_find(results, tk_suite_test(suite, number)->name, &unused))
            g_ptr_array_add(names, tk_suite_test(suite, number)->name);
    }
    tk_notice_list("in the store, but in no report", (char **)names->pdata, names->len);
}

static void tell_unread_times(const GPtrArray *reports) {
    g_autoptr(GPtrArray) times = tk_strings_new();
    for (guint report = 0; report < reports->len; report++) {
        const GArray *cases = reports->pdata[report];
        for (guint index = 0; index < cases->len; index++) {
            const TkCase *own = &g_array_index(cases, TkCase, index);
            if (*own->time && isnan(own->run.seconds))
                tk_strings_add(times, "\"%s\" of %s", own->time, own->name);
        }
    }
    tk_notice_list("these times are left out, as they are no number of seconds or have two "
                   "readings; write them as in 1234.5",
                   (char **)times->pdata, times->len);
}

gboolean tk_import_reports(const TkOptions *options, GError **error) {
    g_autoptr(TkSuite) suite = tk_options_load(options, 0, error);
    g_autoptr(TkMatcher) matcher = suite ? tk_matcher_new(suite) : NULL;
    g_autoptr(GPtrArray) reports =
        suite ? tk_junit_read_all((const char **)options->operands + 1, error) : NULL;
    if (!reports)
        return FALSE;
    for (guint index = 0; index < reports->len; index++)
        tk_matcher_expect(matcher, reports->pdata[index]);
    g_autoptr(TkSuite) results = tk_suite_new();
    g_autoptr(GPtrArray) unmatched = g_ptr_array_new();
    for (guint index = 0; index < reports->len; index++)
        tk_matcher_apply(matcher, reports->pdata[index], results, unmatched);
    g_autoptr(GPtrArray) names = tk_strings_new();
    for (guint index = 0; index < unmatched->len; index++)
        g_ptr_array_add(names, tk_case_describe(unmatched->pdata[index]));
    if (tk_suite_size(results) == 0)
        return names->len == 0
                   ? tk_fail(error, "the reports hold no <testcase>")
                   : tk_fail(error,
                             "no case matches a test: the reports have such names as \"%s\", "
                             "and the store such as \"%s\"",
                             (const char *)names->pdata[0], tk_suite_test(suite, 0)->name);
    g_autoptr(TkSecrets) secrets = tk_secrets_new(NULL);
    for (guint number = 0; number < tk_suite_size(results); number++) {
        GArray *runs = tk_suite_test(results, number)->runs;
        for (guint index = 0; index < runs->len; index++)
            tk_secrets_mask_output(secrets, &g_array_index(runs, TkRun, index).message);
    }
    g_autoptr(TkStore) store = tk_store_open(options->store_path, TK_STORE_WRITE, error);
    if (!store || !tk_store_add_runs(store, results->tests, TRUE, error))
        return FALSE;
    tk_notice("added the outcomes of %u test%s to %s", tk_suite_size(results),
              tk_plural(tk_suite_size(results)), options->store_path);
    for (guint index = 0; index < names->len; index++)
        tk_notice("matches no test, or several: %s", (const char *)names->pdata[index]);
    tell_unreported(suite, results);
    tell_unread_times(reports);
    return TRUE;
}
