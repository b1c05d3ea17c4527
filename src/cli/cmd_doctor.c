/* Tries each feature that depends on the machine, for real, in a temporary folder. */
#include "backends/backend.h"
#include "cli/options.h"
#include "exec/check.h"
#include "exec/sandbox.h"
#include "measure/kernels/kernels.h"
#include "runners/runner.h"
#include "util/error.h"
#include "util/stage.h"
#include "util/strings.h"

#include <omp.h>

#define IMPORT_FACTS "echo \"endpoint(a, b, 'GET', '/').\" | \"$0\" import facts - 2>/dev/null"

/* Those that belong to no runner or back end. */
static const TkCheck other_checks[] = {
    {"impact --since", "git", "git", TK_CHECK_VERSION},
    {"explore", "java", "default-jdk-headless", "\"$2\" 3>/dev/null", "solver", "libz3-dev",
     "install libz3-4"},
    {"query", "swipl", "swi-prolog-nox", IMPORT_FACTS " && \"$0\" query true"},
    {"mpirun", "mpirun", "openmpi-bin", "! ldd \"$2\" | grep 'not found'", "mpi.so",
     "libopenmpi-dev", "install openmpi-bin"},
    {NULL},
};

static void add_row(TkTable *table, const char *feature, const char *state, const char *detail) {
    tk_table_add_text(table, feature);
    tk_table_add_text(table, state);
    tk_table_add_text(table, detail);
}

static void run_checks(TkTable *table, const TkCheck *checks) {
    for (const TkCheck *check = checks; check && check->name; check++) {
        g_autofree char *stage = g_strconcat("trying ", check->name, NULL);
        TK_STAGE(stage);
        g_autoptr(GError) cause = NULL;
        g_autofree char *program = tk_check_run(check, &cause);
        if (program)
            add_row(table, check->name, "works", program);
        else
            add_row(table, check->name,
                    tk_error_is(cause, TK_ERROR_NOT_STARTED) ? "missing" : "fails", cause->message);
    }
}

static void check_sandbox(TkTable *table, const char *feature, const char *subject,
                          const TkSandbox *sandbox) {
    g_autoptr(GError) cause = NULL;
    gboolean works = tk_sandbox_try(sandbox, subject, &cause);
    add_row(table, feature, works ? "works" : "fails", works ? NULL : cause->message);
}

static void check_store(TkTable *table, const char *path) {
    g_autoptr(GError) cause = NULL;
    g_autoptr(TkStore) store = tk_store_open(path, TK_STORE_READ, &cause);
    g_autoptr(TkSuite) suite = store ? tk_store_load(store, TK_LOAD_ALL, &cause) : NULL;
    g_autofree char *detail = suite ? g_strdup_printf("%s: %u test%s", path, tk_suite_size(suite),
                                                      tk_plural(tk_suite_size(suite)))
                                    : g_strdup(cause->message);
    add_row(table, "the store",
            suite                                   ? "works"
            : g_file_test(path, G_FILE_TEST_EXISTS) ? "fails"
                                                    : "missing",
            detail);
}

TkExit tk_command_doctor(const TkCommand *command, GStrv arguments, GError **error) {
    g_auto(TkOptions) options = {0};
    if (!tk_options_parse(command, &(TkSyntax){NULL, 0, 0}, arguments, &options, error))
        return TK_EXIT_BAD_INPUT;
    g_autoptr(TkTable) table = tk_table_new(options.format, "feature state detail");
    check_store(table, options.store_path);
    g_autofree char *engine =
        g_strdup_printf("%s kernels, threads: %d", tk_kernels()->name, omp_get_max_threads());
    add_row(table, "comparing", "works", engine);
    for (const TkBackend *const *backend = tk_backends; *backend; backend++)
        run_checks(table, (*backend)->checks);
    for (const TkRunner *const *runner = tk_runners; *runner; runner++)
        run_checks(table, (*runner)->checks);
    run_checks(table, other_checks);
    check_sandbox(table, "explore's sandbox", "explored paths", &(TkSandbox){0});
    check_sandbox(
        table, "verify's sandbox", "mutants",
        &(TkSandbox){.thrown_away = (const char *[]){g_get_tmp_dir(), NULL}, .has_loopback = TRUE});
    tk_table_print(table);
    return TK_EXIT_DONE;
}
