/* Gives a job for each test function that the user's -run and -skip leave. */
#include "backends/go/commands.h"
#include "backends/go/tool.h"
#include "runners/go/go.h"
#include "util/error.h"
#include "util/strings.h"

static void free_function(gpointer data) {
    TkGoFunction *function = data;
    tk_go_build_unref(function->build);
    g_free(function->pattern);
    g_free(function);
}

/* A list of objects: see plugins/go/tool/patterns.go. */
static json_t *choose_functions(const TkGoBuild *build, const TkLaunch *program, GPtrArray *names,
                                GError **error) {
    const char *run = tk_go_flag_value(program->command, "-test.run");
    const char *skip = tk_go_flag_value(program->command, "-test.skip");
    if (!run && !skip) {
        json_t *all = json_array();
        for (guint index = 0; index < names->len; index++) {
            g_autofree char *pattern = tk_go_pattern(names->pdata[index]);
            json_array_append_new(all,
                                  json_pack("{ssss}", "name", names->pdata[index], "run", pattern));
        }
        return all;
    }
    g_ptr_array_add(names, NULL);
    g_auto(GStrv) arguments = tk_strings_join(
        (char *[]){"choose", run ? (char *)run : "", skip ? (char *)skip : "", NULL},
        (GStrv)names->pdata);
    g_autofree char *answer = tk_go_tool_ask(build, (const char **)arguments, error);
    return answer ? json_loads(answer, 0, NULL) : NULL;
}

static gboolean add_package(const TkLaunch *launch, TkGoBuild *build, const char *package,
                            GPtrArray *jobs, GError **error) {
    const TkLaunch *program = g_hash_table_lookup(build->forms[TK_GO_PLAIN].launches, package);
    g_autoptr(GPtrArray) names = tk_go_functions_of(program, error);
    g_autoptr(json_t) choices = names ? choose_functions(build, program, names, error) : NULL;
    for (gsize index = 0; index < json_array_size(choices); index++) {
        const json_t *choice = json_array_get(choices, index);
        g_autofree char *name = g_strconcat(package, ":", tk_json_text(choice, "name"), NULL);
        TkJob *job = tk_job_new(name, TK_GO, (const char **)launch->command);
        tk_launch_set_folder(&job->launch, launch->folder);
        TkGoFunction function = {tk_go_build_ref(build), package,
                                 g_strdup(tk_json_text(choice, "run")),
                                 json_is_true(json_object_get(choice, "is_cut"))};
        job->data = g_memdup2(&function, sizeof function);
        job->free_data = free_function;
        g_ptr_array_add(jobs, job);
    }
    g_prefix_error(error, "%s: ", package);
    return choices != NULL;
}

static int compare_jobs(gconstpointer first, gconstpointer second) {
    return strcmp((*(const TkJob *const *)first)->name, (*(const TkJob *const *)second)->name);
}

GPtrArray *tk_go_list(const TkLaunch *launch, GError **error) {
    g_autoptr(TkGoBuild) build = tk_go_build_new(launch, error);
    if (!build)
        return NULL;
    g_autoptr(GPtrArray) jobs = tk_jobs_new();
    g_autoptr(GList) packages = g_hash_table_get_keys(build->forms[TK_GO_PLAIN].launches);
    for (const GList *link = packages; link; link = link->next) {
        if (!add_package(launch, build, link->data, jobs, error))
            return NULL;
    }
    g_ptr_array_sort(jobs, compare_jobs);
    if (jobs->len > 0)
        return g_steal_pointer(&jobs);
    tk_fail(error, "go test finds no tests in these packages, or none that -run and -skip leave; "
                   "./... is all packages of a module");
    return NULL;
}
