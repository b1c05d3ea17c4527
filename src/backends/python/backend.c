/* Python, through a plugin that rewrites each of the project's files as it is imported. */
#include "backends/backend.h"

#include "backends/plugin/mutator.h"
#include "backends/plugin/recipe.h"
#include "backends/plugin/watch.h"
#include "backends/python/language.h"
#include "backends/python/plugin.h"
#include "exec/check.h"
#include "util/error.h"
#include "util/support.h"

#define PROBES "python/_testkin/probes.abi3.so"
#define SEED_VARIABLE "PYTHONHASHSEED"

/* The order of a set must not differ between two recordings, or between two runs on a mutant. */
static void fix_seed(TkLaunch *launch, guint seed) {
    g_auto(GStrv) environment = tk_environment_with(launch->environment);
    g_autofree char *text = g_strdup_printf("%u", seed);
    if (!g_environ_getenv(environment, SEED_VARIABLE))
        tk_launch_set_variable(launch, SEED_VARIABLE, text);
}

static gboolean attach(TkLaunch *launch, const char *mode, GError **error) {
    g_autofree char *probes = tk_support_file(PROBES, NULL);
    g_autofree char *start = probes ? tk_support_file("python/start", error) : NULL;
    if (!probes)
        return tk_fail(
            error,
            "testkin was built without Python's headers: install python3-dev, and build it again");
    if (!start)
        return FALSE;
    tk_launch_prepend_variable(launch, "PYTHONPATH", start, ":");
    tk_launch_set_variable(launch, "TESTKIN_COMMAND", NULL);
    if (g_str_equal(mode, TK_PLUGIN_MUTATE)) {
        tk_launch_set_variable(launch, "PYTHONDONTWRITEBYTECODE", "1");
        fix_seed(launch, 0);
    }
    return TRUE;
}

const TkPlugin tk_python_plugin = {
    .backend = "python",
    .version = "1",
    .attach = attach,
    .serve = tk_plugin_server_launch,
};

/* The state counts the commands, so that each repeat has another seed. */
static gpointer start(G_GNUC_UNUSED TkSession *session) {
    return g_new0(gint, 1);
}

static gpointer prepare(gpointer count, TkObservation *observation, GError **error) {
    if (observation->attempt.session->options.wants_profiles)
        fix_seed(&observation->launch, g_atomic_int_add((gint *)count, 1));
    return tk_plugin_watch(&tk_python_plugin, observation, error);
}

static char *explain_empty(const TkEmptyRecording *recording) {
    return tk_plugin_explain_empty(
        recording, "they ran no code but their own and that of libraries; if the package was "
                   "installed from other sources than these, name it with --include");
}

static gboolean understands(const TkRecipe *recipe) {
    return tk_plugin_understands(&tk_python_plugin, recipe);
}

static gpointer start_mutator(TkSuite *suite) {
    return tk_plugin_mutator_start(&tk_python_plugin, suite);
}

static const TkCheck checks[] = {
    {"record Python", "python3", "python3",
     "echo 'def one(): return 1' > sample.py && printf 'import sample, unittest\\nclass "
     "Case(unittest.TestCase):\\n def test(self): sample.one()\\n' > test_sample.py && "
     "\"$0\" record -- \"$1\" -m unittest",
     PROBES, "python3-dev"},
    {NULL},
};

const TkBackend tk_python_backend = {
    .name = "python",
    .languages = (const TkLanguage *const[]){&tk_python_language, NULL},
    .paths = {.test_files = (const char *const[]){"conftest.py", NULL}},
    .start = start,
    .stop = g_free,
    .prepare = prepare,
    .collect = tk_plugin_collect,
    .release = tk_plugin_release,
    .explain_empty = explain_empty,
    .mutator =
        &(const TkMutator){.understands = understands, .start = start_mutator, TK_PLUGIN_MUTATOR},
    .checks = checks,
};
