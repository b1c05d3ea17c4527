#include "verify/setups.h"

#include "exec/job_index.h"
#include "exec/relisting.h"
#include "util/error.h"
#include "util/strings.h"

#include <stdlib.h>

struct TkSetups {
    const TkSuite *suite;
    const char *root;
    gboolean is_unconfined;
    GPtrArray *jobs;
    GHashTable *job_index;
    GHashTable *sandboxes; /* by their folders, joined */
    TkDigests *digests;
    GHashTable *programs;   /* by TkJob */
    GHashTable *jobs_alone; /* by TkTest */
};

/* One whose framework runs each test by a command of its own. */
typedef struct {
    const TkSubsets *subsets;
    gpointer state;
    GError *error; /* if there is no state */
} Program;

static void free_program(gpointer data) {
    Program *program = data;
    if (program->state)
        program->subsets->close(program->state);
    g_clear_error(&program->error);
    g_free(program);
}

/* A folder sorts before all that lie in it. No overlay can cover the whole file system. */
static void add_folder(GPtrArray *folders, const char *path) {
    g_autofree char *real = path ? realpath(path, NULL) : NULL;
    if (!real)
        return;
    g_autofree char *folder =
        g_file_test(real, G_FILE_TEST_IS_DIR) ? g_strdup(real) : g_path_get_dirname(real);
    if (!g_str_equal(folder, "/") && folders->len < TK_SANDBOX_MOST_FOLDERS)
        tk_strings_add_sorted(folders, folder);
}

/* Wherever a test may expect to write. `test` may be NULL. */
static GStrv list_folders(const TkSetups *setups, const TkTest *test) {
    g_autoptr(GPtrArray) folders = tk_strings_new();
    const char *const usual[] = {"/tmp", "/var/tmp", g_get_tmp_dir(), g_get_home_dir(),
                                 setups->root};
    for (gsize index = 0; index < G_N_ELEMENTS(usual); index++)
        add_folder(folders, usual[index]);
    if (test) {
        add_folder(folders, test->launch.folder);
        add_folder(folders, test->listing);
        for (GStrv program = test->recipe->programs; *program; program++)
            add_folder(folders, tk_program_path(*program));
    }
    g_ptr_array_add(folders, NULL);
    return (GStrv)g_ptr_array_steal(folders, NULL);
}

static void free_sandbox(gpointer sandbox) {
    g_strfreev((GStrv)((TkSandbox *)sandbox)->thrown_away);
    g_free(sandbox);
}

static const TkSandbox *sandbox_of(TkSetups *setups, const TkTest *test) {
    g_auto(GStrv) folders = list_folders(setups, test);
    g_autofree char *key = g_strjoinv("\n", folders);
    TkSandbox *sandbox = g_hash_table_lookup(setups->sandboxes, key);
    if (sandbox)
        return sandbox;
    sandbox = g_new(TkSandbox, 1);
    *sandbox = (TkSandbox){.thrown_away = (const char **)g_steal_pointer(&folders),
                           .has_loopback = TRUE,
                           .is_off = setups->is_unconfined};
    g_hash_table_insert(setups->sandboxes, g_steal_pointer(&key), sandbox);
    return sandbox;
}

TkSetups *tk_setups_new(const TkSuite *suite, const gboolean *is_wanted, const char *root,
                        gboolean is_unconfined, GError **error) {
    TkSetups *setups = g_new(TkSetups, 1);
    *setups = (TkSetups){
        suite,
        root,
        is_unconfined,
        .digests = tk_digests_new(),
        .programs = g_hash_table_new_full(NULL, NULL, NULL, free_program),
        .jobs_alone = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)tk_job_free),
        .sandboxes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_sandbox)};
    if (is_unconfined || tk_sandbox_try(sandbox_of(setups, NULL), "mutants", error))
        setups->jobs = tk_jobs_as_recorded(suite, is_wanted, FALSE, error);
    if (setups->jobs)
        setups->job_index = tk_job_index_new(setups->jobs);
    else
        g_clear_pointer(&setups, tk_setups_free);
    return setups;
}

void tk_setups_free(TkSetups *setups) {
    g_hash_table_unref(setups->jobs_alone);
    g_hash_table_unref(setups->programs);
    tk_digests_free(setups->digests);
    g_clear_pointer(&setups->job_index, g_hash_table_unref);
    g_clear_pointer(&setups->jobs, g_ptr_array_unref);
    g_hash_table_unref(setups->sandboxes);
    g_free(setups);
}

static const Program *program_of(const TkSetups *setups, const TkJob *job) {
    Program *program = g_hash_table_lookup(setups->programs, job);
    if (program)
        return program;
    const TkRunner *runner = tk_job_runner(job);
    g_autoptr(GPtrArray) unknown = tk_strings_new();
    program = g_new0(Program, 1);
    program->subsets = runner ? runner->subsets : NULL;
    if (program->subsets && program->subsets->job_alone)
        program->state = program->subsets->open(job, setups->suite, unknown, &program->error);
    else
        tk_fail_with(&program->error, TK_ERROR_NOT_STARTED, "its program is gone");
    g_hash_table_insert(setups->programs, (gpointer)job, program);
    return program;
}

static const TkJob *job_alone(const TkSetups *setups, const TkJob *job, const TkTest *test,
                              GError **error) {
    const Program *program = program_of(setups, job);
    TkJob *alone = g_hash_table_lookup(setups->jobs_alone, test);
    if (!program->state)
        g_propagate_error(error, g_error_copy(program->error));
    else if (!alone && (alone = program->subsets->job_alone(program->state, test, error)))
        g_hash_table_insert(setups->jobs_alone, (gpointer)test, alone);
    return alone;
}

gboolean tk_setups_get(TkSetups *setups, const TkTest *test, TkBenchSetup *setup, GError **error) {
    const TkJob *job = tk_job_index_find(setups->job_index, test);
    if (!job || job->refusal)
        return tk_fail_with(error, TK_ERROR_NOT_STARTED, "its runner no longer runs it");
    g_auto(GStrv) command = tk_command_masked((const char **)job->launch.command);
    if (!g_strv_equal((const char **)command, (const char **)test->launch.command) &&
        !g_strv_equal((const char **)job->launch.command, (const char **)test->launch.command))
        return tk_fail_with(error, TK_ERROR_NOT_STARTED,
                            "its command has changed since it was recorded");
    /* Some runners cannot list their tests without building them. */
    if (tk_recipe_has_changed(test->recipe, setups->digests))
        return tk_fail_with(error, TK_ERROR_NOT_STARTED,
                            "it has been built again since the recording");
    if (test->case_name && !tk_test_is_whole_job(test) &&
        !(job = job_alone(setups, job, test, error)))
        return FALSE;
    *setup = (TkBenchSetup){test, job, sandbox_of(setups, test)};
    return TRUE;
}
