#include "exec/job_choice.h"

#include "exec/relisting.h"
#include "util/error.h"
#include "util/strings.h"

char *tk_job_unit_of(const TkTest *test) {
    return test->listing && test->job ? g_strconcat(test->listing, "\n", test->job, NULL) : NULL;
}

static void free_choice(gpointer data) {
    TkJobChoice *choice = data;
    g_strfreev(choice->command);
    g_ptr_array_unref(choice->jobs);
    g_free(choice->must_run);
    g_free(choice);
}

static gboolean is_own(const TkTest *test, const TkRunner *runner) {
    return test->job && g_strcmp0(test->launch.runner, runner->name) == 0;
}

static char *job_name_of(const TkTest *test, const TkRunner *runner) {
    return is_own(test, runner) ? test->job : test->name;
}

/* `test` may be NULL. */
static gboolean add_choice(GPtrArray *choices, const TkSuite *suite, const TkRunner *runner,
                           const TkTest *test, const char *folder, GError **error) {
    GPtrArray *jobs = tk_jobs_listed_for(test, runner, folder, FALSE, error);
    if (!jobs) {
        g_prefix_error(error,
                       "%s must list its tests, in the folder that --in names: ", runner->name);
        return FALSE;
    }
    tk_jobs_follow_store(jobs, suite);
    TkJobChoice choice = {folder, g_strdupv(((TkJob *)jobs->pdata[0])->launch.listed_by), jobs,
                          g_new(gboolean, jobs->len)};
    g_ptr_array_add(choices, g_memdup2(&choice, sizeof choice));
    return TRUE;
}

static gboolean list_all(GPtrArray *choices, const TkSelection *selection, const TkRunner *runner,
                         GError **error) {
    const TkTest *first = tk_selection_recorded_by(selection, runner->name);
    const char *folder = selection->folder ? selection->folder : first ? first->listing : NULL;
    if (!folder)
        return tk_fail(error, "%s must list its tests: name the build folder with --in DIR",
                       runner->name);
    g_autoptr(GHashTable) done = tk_string_table_new();
    for (guint number = 0; first && number < tk_suite_size(selection->suite); number++) {
        const TkTest *test = tk_suite_test(selection->suite, number);
        if (is_own(test, runner) && test->listing &&
            g_strcmp0(test->listing, first->listing) == 0 &&
            g_hash_table_add(done, tk_listing_key(test)) &&
            !add_choice(choices, selection->suite, runner, test, folder, error))
            return FALSE;
    }
    return choices->len > 0 || add_choice(choices, selection->suite, runner, NULL, folder, error);
}

/* For each job that the store knows, whether one of its tests is chosen. */
static GHashTable *find_chosen_jobs(const TkSelection *selection, const TkRunner *runner) {
    GHashTable *jobs = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint number = 0; number < tk_suite_size(selection->suite); number++) {
        const TkTest *test = tk_suite_test(selection->suite, number);
        char *name = job_name_of(test, runner);
        if (!test->is_gone && !g_hash_table_lookup(jobs, name))
            g_hash_table_insert(jobs, name, GINT_TO_POINTER(selection->is_chosen[number]));
    }
    return jobs;
}

/* A program that can no longer list its cases must show that too. */
static gboolean has_new_cases(const TkJob *job, const TkSuite *suite) {
    const TkRunner *framework = tk_job_runner(job);
    if (!framework || !framework->is_framework)
        return job->split == TK_SPLIT_ANY;
    g_autoptr(GPtrArray) unknown = tk_strings_new();
    g_autoptr(GError) cause = NULL;
    gpointer state = framework->subsets->open(job, suite, unknown, &cause);
    if (state)
        framework->subsets->close(state);
    return cause || unknown->len > 0;
}

GPtrArray *tk_job_choices(TkSelection *selection, const TkRunner *runner, GError **error) {
    g_autoptr(GPtrArray) choices = g_ptr_array_new_with_free_func(free_choice);
    if (!list_all(choices, selection, runner, error))
        return NULL;
    g_autoptr(GHashTable) chosen = find_chosen_jobs(selection, runner);
    g_autoptr(GHashTable) present = g_hash_table_new(g_str_hash, g_str_equal);
    guint unknown = 0;
    for (guint index = 0; index < choices->len; index++) {
        const TkJobChoice *choice = choices->pdata[index];
        for (guint job = 0; job < choice->jobs->len; job++) {
            char *name = ((const TkJob *)choice->jobs->pdata[job])->name;
            gboolean is_new = !g_hash_table_contains(chosen, name);
            if (!is_new && !g_hash_table_lookup(chosen, name) &&
                has_new_cases(choice->jobs->pdata[job], selection->suite))
                g_hash_table_insert(chosen, name, GINT_TO_POINTER(TRUE));
            choice->must_run[job] = is_new || g_hash_table_lookup(chosen, name);
            unknown += g_hash_table_add(present, name) && is_new;
        }
    }
    if (unknown == g_hash_table_size(present)) {
        tk_fail(error, "%s: %s lists none of the store's tests",
                ((const TkJobChoice *)choices->pdata[0])->folder, runner->name);
        return NULL;
    }
    for (guint number = 0; number < tk_suite_size(selection->suite); number++) {
        const TkTest *test = tk_suite_test(selection->suite, number);
        selection->is_absent[number] = (is_own(test, runner) || !test->launch.runner) &&
                                       !g_hash_table_contains(present, job_name_of(test, runner));
        if (!selection->is_chosen[number] && g_hash_table_lookup(chosen, job_name_of(test, runner)))
            tk_selection_add_unchosen(selection, test);
    }
    if (unknown > 0)
        tk_selection_note(selection, "tests that are not in the store, and so are added: %u",
                          unknown);
    return g_steal_pointer(&choices);
}
