#include "runners/frameworks/selection.h"

#include "runners/frameworks/recognition.h"
#include "util/error.h"
#include "util/strings.h"

/* NULL if it is not this runner's. */
static char *program_of(const TkTest *test, const TkRunner *runner) {
    guint position = 0;
    const TkFramework *framework =
        test->case_name ? tk_framework_find(&test->launch, &position) : NULL;
    return framework && framework->runner == runner
               ? g_canonicalize_filename(test->launch.command[position], test->launch.folder)
               : NULL;
}

/* Where several commands share the program, each runs only a part of it. */
static TkJob *job_of(const GPtrArray *tests) {
    const TkTest *first = tests->pdata[0];
    TkJob *job = tk_job_from_launch(first->job ? first->job : first->name, &first->launch);
    gboolean is_shared = FALSE;
    for (guint index = 0; index < tests->len; index++) {
        const TkTest *test = tests->pdata[index];
        is_shared |= tk_test_is_whole_job(test) || !tk_launch_equal(&test->launch, &first->launch);
    }
    guint position = 0;
    const TkFramework *framework = tk_framework_find(&job->launch, &position);
    if (is_shared) {
        GStrv command = job->launch.command;
        g_auto(GStrv) arguments = framework->without_filters((const char **)command + position + 1);
        g_autofree GStrv head = g_new0(char *, position + 2);
        memcpy((void *)head, (void *)command, (position + 1) * sizeof *head);
        tk_launch_set_command(&job->launch, tk_strings_join(head, arguments));
    }
    return job;
}

/* Adds the program's stored tests to `tests`. */
static TkJob *find_job(const TkSelection *selection, const TkRunner *runner, GPtrArray *tests,
                       GError **error) {
    g_autofree char *wanted =
        selection->folder ? g_canonicalize_filename(selection->folder, NULL) : NULL;
    for (guint number = 0; number < tk_suite_size(selection->suite); number++) {
        const TkTest *test = tk_suite_test(selection->suite, number);
        g_autofree char *path = program_of(test, runner);
        wanted = wanted ? wanted : g_strdup(path);
        if (path && g_str_equal(path, wanted)) {
            g_ptr_array_add(tests, (gpointer)test);
        } else if (path && !selection->folder) {
            tk_fail(error, "the store has several programs, such as %s and %s: name one with --in",
                    wanted, path);
            return NULL;
        }
    }
    if (tests->len > 0)
        return job_of(tests);
    if (!wanted)
        tk_fail(error, "the store has no such program that is built: name it with --in PROGRAM");
    for (guint number = 0; number < tk_suite_size(selection->suite); number++)
        g_ptr_array_add(tests, (gpointer)tk_suite_test(selection->suite, number));
    return wanted ? tk_job_new(wanted, runner->name, (const char *[]){wanted, NULL}) : NULL;
}

static void choose(TkSelection *selection, const TkCaseProgram *program, const GPtrArray *tests,
                   GPtrArray *chosen) {
    g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL);
    for (guint index = 0, number = 0; index < tests->len; index++) {
        const TkTest *test = tests->pdata[index];
        TkCase *own = tk_case_program_find(program, test);
        tk_suite_find(selection->suite, test->name, &number);
        selection->is_absent[number] = !own && test->case_name;
        if (own && !test->is_gone && !g_hash_table_lookup(known, own))
            g_hash_table_insert(known, own, GINT_TO_POINTER(selection->is_chosen[number]));
    }
    guint unknown = 0;
    for (guint index = 0; index < program->cases->len; index++) {
        TkCase *own = program->cases->pdata[index];
        gboolean is_new = !g_hash_table_contains(known, own);
        unknown += is_new && !own->is_disabled;
        if (!own->is_disabled && (is_new || g_hash_table_lookup(known, own)))
            g_ptr_array_add(chosen, own);
    }
    if (unknown > 0)
        tk_selection_note(selection, "tests that are not in the store, and so are added: %u",
                          unknown);
}

TkCaseProgram *tk_selection_program(TkSelection *selection, const TkRunner *runner,
                                    GPtrArray *chosen, GError **error) {
    g_autoptr(GPtrArray) tests = g_ptr_array_new();
    g_autoptr(TkJob) job = find_job(selection, runner, tests, error);
    if (!job || !tk_command_unmask(job->launch.command, error))
        return NULL;
    g_autoptr(TkCaseProgram) program = tk_case_program_new(job, 0);
    if (!program || program->framework->runner != runner) {
        tk_fail(error, "%s is no program of this framework", job->launch.command[0]);
        return NULL;
    }
    if (!tk_case_program_list(program, error))
        return NULL;
    choose(selection, program, tests, chosen);
    return g_steal_pointer(&program);
}

void tk_selection_set_program_usage(TkSelection *selection, const TkCaseProgram *program,
                                    const char *before, const char *after) {
    GStrv recorded = program->job->launch.command;
    g_autofree char *here = g_get_current_dir();
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    if (!g_str_equal(here, program->job->launch.folder))
        g_strv_builder_add_many(words, "env", "-C", program->job->launch.folder, NULL);
    for (guint index = 0; index <= program->position; index++)
        g_strv_builder_add(words, recorded[index]);
    g_auto(GStrv) arguments =
        program->framework->without_filters((const char **)recorded + program->position + 1);
    g_strv_builder_addv(words, (const char **)arguments);
    g_auto(GStrv) command = g_strv_builder_end(words);
    tk_selection_set_usage(selection, command, after);
    if (before)
        tk_selection_prefix_usage(selection, before);
}
