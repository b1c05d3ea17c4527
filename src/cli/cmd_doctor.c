/* Tries each feature that depends on the machine, for real, in a temporary folder. */
#include "cli/options.h"
#include "cli/support.h"
#include "kernels/kernels.h"
#include "record/folder.h"
#include "record/process.h"
#include "suite/strings.h"
#include "symbolic/child.h"

#include <omp.h>
#include <string.h>

enum {
    TRIAL_SECONDS = 120
};

#define COMPILE_AND_RECORD                                                                         \
    "echo 'int main(int count, char **words) { return count > 1 && !words[1]; }' > sample.c && "   \
    "\"$0\" cc \"$1\" sample.c -o sample && \"$0\" record -- ./sample"
#define IMPORT_FACTS "echo \"endpoint(a, b, 'GET', '/').\" | \"$0\" import facts - 2>/dev/null"

typedef struct {
    const char *name;
    const char *program; /* that must be on the PATH */
    const char *package; /* of that */
    /* A shell command that must succeed. $0 is testkin, $1 the program, and $2 the part. */
    const char *trial;
    const char *part;         /* one of testkin's own that a build may lack; or NULL */
    const char *part_package; /* that the build needs for it */
    const char *trial_remedy; /* or NULL */
} Feature;

static const Feature features[] = {
    {"record C with gcc", "gcc", "gcc", COMPILE_AND_RECORD},
    {"record C with clang", "clang", "clang", COMPILE_AND_RECORD},
    {"record --ctest", "ctest", "cmake", "\"$1\" --version"},
    {"record --binary", "valgrind", "valgrind",
     "\"$0\" record --binary --include true -- /bin/true"},
    {"record Java", "javac", "default-jdk-headless",
     "echo 'class Sample { public static void main(String[] words) {} }' > Sample.java && "
     "\"$1\" Sample.java && \"$0\" record -- java -cp . Sample",
     "libtestkin-agent.so", "default-jdk-headless"},
    {"record Maven", "mvn", "maven", "\"$1\" --version"},
    {"record pytest", "pytest", "python3-pytest-cov",
     "\"$1\" --help | grep -q -e --cov-context || { echo it has no pytest-cov; false; }",
     .trial_remedy = "pip install pytest-cov"},
    {"record Go", "go", "golang-go", "\"$1\" version"},
    {"impact --since", "git", "git", "\"$1\" --version"},
    {"explore", "java", "default-jdk-headless", "\"$2\" 3>/dev/null", "solver", "libz3-dev",
     "install libz3-4"},
    {"query", "swipl", "swi-prolog-nox", IMPORT_FACTS " && \"$0\" query true"},
    {"mpirun", "mpirun", "openmpi-bin", "! ldd \"$2\" | grep 'not found'", "mpi.so",
     "libopenmpi-dev", "install openmpi-bin"},
};

static void add_row(TkTable *table, const char *feature, const char *state, const char *detail) {
    tk_table_add_text(table, feature);
    tk_table_add_text(table, state);
    tk_table_add_text(table, detail);
}

/* NULL if it succeeds, and else why not. The caller frees it. */
static char *run_trial(const char *trial, const char *program, const char *part) {
    g_autoptr(GError) cause = NULL;
    g_autofree char *self = g_file_read_link("/proc/self/exe", &cause);
    g_autofree char *folder = self ? tk_folder_make(&cause) : NULL;
    g_autofree char *cache = g_strconcat("XDG_CACHE_HOME=", folder, NULL);
    const char *command[] = {"/bin/sh", "-c", trial, self, program, part, NULL};
    const char *environment[] = {"TESTKIN_DB", "TESTKIN_SETTINGS=/dev/null", cache, NULL};
    TkLaunch launch = {
        .command = (GStrv)command, .folder = folder, .environment = (GStrv)environment};
    TkProcessRequest request = {&launch, .timeout = TRIAL_SECONDS, .interrupt = -1};
    g_auto(TkProcessResult) result = {0};
    gboolean has_run = folder && tk_process_run(&request, &result, &cause);
    tk_folder_remove(folder);
    if (!has_run)
        return g_strdup(cause->message);
    if (result.end == TK_PROCESS_TIMED_OUT)
        return g_strdup_printf("it did not end within %d s", TRIAL_SECONDS);
    if (result.end == TK_PROCESS_EXITED && result.status == 0)
        return NULL;
    const char *output = g_strstrip(result.output->str);
    if (!*output)
        return g_strdup("it failed, and printed nothing");
    return g_strdup(strrchr(output, '\n') ? strrchr(output, '\n') + 1 : output);
}

static void check_feature(TkTable *table, const Feature *feature) {
    g_autofree char *program = g_find_program_in_path(feature->program);
    g_autofree char *part = feature->part ? tk_support_file(feature->part, NULL) : NULL;
    g_autofree char *detail = NULL;
    if (feature->part && !part)
        detail = g_strdup_printf("install %s, and build testkin again", feature->part_package);
    else if (!program)
        detail = g_strdup_printf("install %s", feature->package);
    if (detail) {
        add_row(table, feature->name, "missing", detail);
        return;
    }
    g_autofree char *cause = run_trial(feature->trial, program, part);
    detail = cause ? g_strjoin(": ", cause, feature->trial_remedy, NULL) : g_strdup(program);
    add_row(table, feature->name, cause ? "fails" : "works", detail);
}

static void check_sandbox(TkTable *table) {
    g_autoptr(GError) cause = NULL;
    g_autofree char *folder = tk_folder_make(&cause);
    gboolean works = folder && tk_child_try_sandbox(folder, &cause);
    tk_folder_remove(folder);
    add_row(table, "explore's sandbox", works ? "works" : "fails", works ? NULL : cause->message);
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
    for (gsize index = 0; index < G_N_ELEMENTS(features); index++)
        check_feature(table, &features[index]);
    check_sandbox(table);
    tk_table_print(table);
    return TK_EXIT_DONE;
}
