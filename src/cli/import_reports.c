#include "cli/imports.h"
#include "cli/messages.h"
#include "formats/input_files.h"
#include "formats/junit_match.h"
#include "suite/error.h"
#include "suite/strings.h"

/* A GArray of TkCase for each file. */
static GPtrArray *read_reports(const char *const *paths, TkMatcher *matcher, GError **error) {
    g_autoptr(GArray) files = tk_input_files(paths, (const char *[]){".xml", NULL}, error);
    g_autoptr(GPtrArray) reports = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (guint index = 0; files && index < files->len; index++) {
        const char *path = g_array_index(files, TkInputFile, index).path;
        g_autoptr(GError) cause = NULL;
        GArray *cases = tk_junit_read(path, &cause);
        /* Folders of reports hold other XML too, such as failsafe-summary.xml. */
        if (!cases && !g_strv_contains(paths, path) && strstr(cause->message, TK_NOT_JUNIT))
            continue;
        if (!cases) {
            g_propagate_error(error, g_steal_pointer(&cause));
            break;
        }
        tk_matcher_expect(matcher, cases);
        g_ptr_array_add(reports, cases);
    }
    return *error ? NULL : g_steal_pointer(&reports);
}

static void tell_unreported(const TkSuite *suite, const TkSuite *results) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint number = 0, unused = 0; number < tk_suite_size(suite); number++) {
        if (!tk_suite_find(results, tk_suite_test(suite, number)->name, &unused))
            g_ptr_array_add(names, tk_suite_test(suite, number)->name);
    }
    tk_notice_list("in the store, but in no report", (char **)names->pdata, names->len);
}

gboolean tk_import_reports(const TkOptions *options, GError **error) {
    g_autoptr(TkSuite) suite = tk_options_load(options, 0, error);
    g_autoptr(TkMatcher) matcher = suite ? tk_matcher_new(suite) : NULL;
    g_autoptr(GPtrArray) reports =
        suite ? read_reports((const char **)options->operands + 1, matcher, error) : NULL;
    if (!reports)
        return FALSE;
    g_autoptr(TkSuite) results = tk_suite_new();
    g_autoptr(GPtrArray) strangers = g_ptr_array_new();
    for (guint index = 0; index < reports->len; index++)
        tk_matcher_apply(matcher, reports->pdata[index], results, strangers);
    g_autoptr(GPtrArray) names = tk_strings_new();
    for (guint index = 0; index < strangers->len; index++)
        g_ptr_array_add(names, tk_case_describe(strangers->pdata[index]));
    if (tk_suite_size(results) == 0)
        return names->len == 0
                   ? tk_fail(error, "the reports hold no <testcase>")
                   : tk_fail(error,
                             "no case matches a test: the reports have such names as \"%s\", "
                             "and the store such as \"%s\"",
                             (const char *)names->pdata[0], tk_suite_test(suite, 0)->name);
    g_autoptr(TkStore) store = tk_store_open(options->store_path, TK_STORE_WRITE, error);
    if (!store || !tk_store_add_runs(store, results->tests, TRUE, error))
        return FALSE;
    tk_notice("added the outcomes of %u test%s to %s", tk_suite_size(results),
              tk_plural(tk_suite_size(results)), options->store_path);
    for (guint index = 0; index < names->len; index++)
        tk_notice("matches no test, or several: %s", (const char *)names->pdata[index]);
    tell_unreported(suite, results);
    return TRUE;
}
