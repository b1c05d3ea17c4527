/* `go test -exec` builds each package as the user's flags say, and hands its test program to a
 * script, which keeps it. So none of those flags has to be understood here. */
#include "exec/listing.h"
#include "runners/go/go.h"
#include "util/error.h"
#include "util/paths.h"
#include "util/strings.h"

#define KEEPER                                                                                     \
    "own=$(mktemp -d \"$TESTKIN_GO/package.XXXXXX\") && cp \"$1\" \"$own/test\" && shift &&\n"     \
    "    printf '%s\\0' \"$(pwd -P)\" \"$@\" > \"$own/arguments\"\n"

typedef struct {
    const TkLaunch *launch;
    TkFolder *folder;
    GStrv modules; /* a path and a folder for each */
    GPtrArray *jobs;
} Builder;

static GStrv ask_for_modules(const TkLaunch *launch, GError **error) {
    char *command[] = {launch->command[0], "list", "-m", "-f", "{{.Path}}\n{{.Dir}}", NULL};
    g_autofree char *answer =
        tk_listing_ask(&(TkLaunch){.command = command, .folder = launch->folder}, error);
    GStrv modules = answer ? g_strsplit(g_strchomp(answer), "\n", -1) : NULL;
    if (modules && (!*modules || g_strv_length(modules) % 2 != 0)) {
        g_clear_pointer(&modules, g_strfreev);
        tk_fail(error, "%s lies in no Go module: run it in the folder of go.mod", launch->folder);
    }
    return modules;
}

/* Without -coverpkg a test would be seen only in its own package. */
static char *coverage_flag(const Builder *builder) {
    for (GStrv word = builder->launch->command; *word; word++) {
        if (**word == '-' && g_str_has_prefix(*word + strspn(*word, "-"), "coverpkg"))
            return g_strdup("-cover");
    }
    GString *flag = g_string_new("-coverpkg");
    for (GStrv module = builder->modules; *module; module += 2)
        g_string_append_printf(flag, "%c%s/...", module == builder->modules ? '=' : ',', *module);
    return g_string_free(flag, FALSE);
}

static gboolean build(const Builder *builder, gboolean with_coverage, GError **error) {
    g_autofree char *script = g_build_filename(builder->folder->path, "keep", NULL);
    g_autofree char *place = g_strconcat("TESTKIN_GO=", builder->folder->path, NULL);
    g_autofree char *keeper = g_strdup_printf("-exec=sh \"%s\"", script);
    g_autofree char *coverage = with_coverage ? coverage_flag(builder) : NULL;
    const char *plain[] = {keeper, "-count=1", NULL};
    const char *covered[] = {keeper, "-count=1", coverage, "-covermode=atomic", NULL};
    g_auto(GStrv) command = tk_go_command(builder->launch->command, coverage ? covered : plain);
    TkLaunch launch = {.command = command,
                       .folder = builder->launch->folder,
                       .environment = (char *[]){place, NULL}};
    g_autofree char *output =
        g_file_set_contents(script, KEEPER, -1, error) ? tk_listing_ask(&launch, error) : NULL;
    return output != NULL;
}

static char *import_path(const Builder *builder, const char *folder) {
    char *path = NULL;
    gsize longest = 0;
    for (GStrv module = builder->modules; *module; module += 2) {
        g_autofree char *top = realpath(module[1], NULL);
        if (!top || strlen(top) < longest ||
            !(g_str_equal(folder, top) || tk_path_is_within(folder, top)))
            continue;
        longest = strlen(top);
        g_free(path);
        path = g_strconcat(module[0], folder + longest, NULL);
    }
    return path ? path : g_strdup(folder);
}

/* Returns the pattern of the tests to list. */
static char *read_arguments(const char *kept, TkLaunch *program, GError **error) {
    g_autofree char *path = g_build_filename(kept, "arguments", NULL);
    g_autofree char *text = NULL;
    gsize size = 0;
    if (!g_file_get_contents(path, &text, &size, error))
        return NULL;
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_autofree char *binary = g_build_filename(kept, "test", NULL);
    g_strv_builder_add(words, binary);
    const char *chosen = ".";
    for (const char *word = text + strlen(text) + 1; word < text + size; word += strlen(word) + 1) {
        if (g_str_has_prefix(word, "-test.run="))
            chosen = word + strlen("-test.run=");
        else if (!g_regex_match_simple("^-test\\.(v|gocoverdir|coverprofile|testlogfile|outputdir|"
                                       "bench|fuzz|failfast)=",
                                       word, G_REGEX_RAW, 0))
            g_strv_builder_add(words, word);
    }
    g_autofree char *folder_variable = g_strconcat("PWD=", text, NULL);
    *program = (TkLaunch){.command = g_strv_builder_end(words),
                          g_strdup(text),
                          g_strdupv((char *[]){folder_variable, NULL})};
    return g_strdup_printf("-test.list=%.*s", (int)strcspn(chosen, "/"), *chosen ? chosen : ".");
}

static void free_program(gpointer data) {
    TkGoProgram *program = data;
    tk_launch_clear(&program->launch);
    tk_folder_unref(program->folder);
    g_free(program);
}

static TkJob *new_job(const Builder *builder, const char *name, const TkLaunch *program) {
    TkJob *job = tk_job_new(name, TK_GO, (const char **)builder->launch->command);
    tk_launch_set_folder(&job->launch, builder->launch->folder);
    TkGoProgram *own = g_new0(TkGoProgram, 1);
    tk_launch_copy(&own->launch, program);
    own->folder = tk_folder_ref(builder->folder);
    job->data = own;
    job->free_data = free_program;
    return job;
}

static gboolean add_package(const Builder *builder, const char *kept, GError **error) {
    g_auto(TkLaunch) program = {0};
    g_autofree char *flag = read_arguments(kept, &program, error);
    if (!flag)
        return FALSE;
    g_auto(GStrv) command = tk_command_insert(program.command, (const char *[]){flag, NULL});
    g_autofree char *answer =
        tk_listing_ask(&(TkLaunch){.command = command, program.folder, program.environment}, error);
    g_autofree char *package = import_path(builder, program.folder);
    g_autoptr(GPtrArray) tests = tk_go_listed_tests(answer ? answer : "");
    for (guint index = 0; index < tests->len; index++) {
        g_autofree char *name = g_strconcat(package, ":", tests->pdata[index], NULL);
        g_ptr_array_add(builder->jobs, new_job(builder, name, &program));
    }
    g_prefix_error(error, "%s: ", package);
    return answer != NULL;
}

static int compare_jobs(gconstpointer first, gconstpointer second) {
    return strcmp((*(const TkJob *const *)first)->name, (*(const TkJob *const *)second)->name);
}

GPtrArray *tk_go_list(const TkLaunch *launch, gboolean wants_profiles, GError **error) {
    g_auto(GStrv) modules = ask_for_modules(launch, error);
    g_autoptr(TkFolder) folder = modules ? tk_folder_new(error) : NULL;
    g_autoptr(GPtrArray) jobs = tk_jobs_new();
    Builder builder = {launch, folder, modules, jobs};
    if (!folder || !build(&builder, wants_profiles, error))
        return NULL;
    g_autoptr(GPtrArray) packages = tk_folder_list(folder->path, "package.");
    for (guint index = 0; index < packages->len; index++) {
        if (!add_package(&builder, packages->pdata[index], error))
            return NULL;
    }
    g_ptr_array_sort(jobs, compare_jobs);
    if (jobs->len == 0)
        tk_fail(error,
                "go test finds no tests in these packages, or none that -run matches; ./... is all "
                "packages of a module");
    return *error ? NULL : g_steal_pointer(&jobs);
}
