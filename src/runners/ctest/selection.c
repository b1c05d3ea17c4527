/* A file for `ctest -I`, which every version takes. It goes by numbers, which shift as tests are
 * added, so they come from ctest's present list. */
#include "exec/job.h"
#include "exec/job_index.h"
#include "runners/ctest/ctest.h"
#include "util/error.h"

static char *job_of(const TkTest *test) {
    return test->job && g_strcmp0(test->launch.runner, TK_CTEST) == 0 ? test->job : test->name;
}

/* For each job that the store knows, whether one of its tests is chosen. */
static GHashTable *choose_jobs(const TkSelection *selection) {
    GHashTable *jobs = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint number = 0; number < tk_suite_size(selection->suite); number++) {
        char *name = job_of(tk_suite_test(selection->suite, number));
        if (!g_hash_table_lookup(jobs, name))
            g_hash_table_insert(jobs, name, GINT_TO_POINTER(selection->is_chosen[number]));
    }
    return jobs;
}

gboolean tk_ctest_write_selection(TkSelection *selection, GError **error) {
    const TkTest *recorded = tk_selection_recorded_by(selection, TK_CTEST);
    const char *folder = selection->folder ? selection->folder
                         : recorded        ? recorded->listing
                                           : NULL;
    g_autoptr(GPtrArray) jobs = folder ? tk_ctest_list(folder, error) : NULL;
    if (!folder)
        return tk_fail(error, "ctest must list its tests: name the build folder with --in DIR");
    if (!jobs) {
        g_prefix_error(error, "ctest must list its tests, in the folder that --in names: ");
        return FALSE;
    }
    g_autoptr(GHashTable) chosen = choose_jobs(selection);
    g_autoptr(GHashTable) present = tk_job_index_new(jobs);
    for (guint number = 0; number < tk_suite_size(selection->suite); number++) {
        const TkTest *test = tk_suite_test(selection->suite, number);
        selection->is_absent[number] = !g_hash_table_contains(present, job_of(test));
        if (!selection->is_chosen[number] && g_hash_table_lookup(chosen, job_of(test)))
            tk_selection_add_unchosen(selection, test);
    }
    g_string_append(selection->text, "0,0,0");
    guint listed = 0;
    guint unknown = 0;
    for (guint index = 0; index < jobs->len; index++) {
        const char *name = ((const TkJob *)jobs->pdata[index])->name;
        gboolean is_new = !g_hash_table_contains(chosen, name);
        gboolean is_run = is_new || g_hash_table_lookup(chosen, name);
        unknown += is_new;
        listed += is_run;
        if (is_run)
            g_string_append_printf(selection->text, ",%u", index + 1);
    }
    if (unknown == jobs->len)
        return tk_fail(error, "%s: ctest lists none of the store's tests", folder);
    /* With no number it would run all. */
    if (listed == 0)
        g_string_append_printf(selection->text, ",%d", G_MAXINT);
    g_string_append_c(selection->text, '\n');
    if (unknown > 0)
        tk_selection_note(selection, "tests that are not in the store, and so are added: %u",
                          unknown);
    tk_selection_note(selection,
                      "the file goes by ctest's numbers: write it again if tests are added");
    tk_selection_set_usage(selection, (char *[]){"ctest", "--test-dir", (char *)folder, NULL},
                           "-I \"$(realpath FILE)\"");
    return TRUE;
}
