/* JavaScript and TypeScript, through a plugin that every Node.js process of a command loads. It
 * rewrites the project's modules after the runner has compiled them. */
#include "backends/backend.h"

#include "backends/javascript/language.h"
#include "backends/plugin/mutator.h"
#include "backends/plugin/recipe.h"
#include "backends/plugin/watch.h"
#include "exec/check.h"
#include "util/strings.h"
#include "util/support.h"

#define FOLDER "javascript"

static gboolean attach(TkLaunch *launch, G_GNUC_UNUSED const char *mode, GError **error) {
    g_autofree char *folder = tk_support_file(FOLDER, error);
    if (!folder)
        return FALSE;
    g_autoptr(GString) option = g_string_new(folder);
    g_string_replace(option, "\\", "\\\\", 0);
    g_string_replace(option, "\"", "\\\"", 0);
    g_string_append(g_string_prepend(option, "--require \""), "/start.js\"");
    g_autofree char *programs = g_build_filename(folder, "bin", NULL);
    tk_launch_prepend_variable(launch, "NODE_OPTIONS", option->str, " ");
    tk_launch_prepend_variable(launch, "PATH", programs, ":");
    tk_launch_set_variable(launch, "TESTKIN_NODE_OPTION", option->str);
    tk_launch_set_variable(launch, "TESTKIN_FOLDER", NULL);
    return TRUE;
}

/* The server gets the recorded command as its arguments. */
static TkFolder *serve(const TkPlugin *plugin, const TkTest *test, guint64 most_bytes,
                       TkLaunch *launch, GError **error) {
    g_autofree char *server = tk_support_file(FOLDER "/verify/server.js", error);
    TkFolder *folder =
        server ? tk_plugin_server_launch(plugin, test, most_bytes, launch, error) : NULL;
    if (folder)
        tk_launch_set_command(launch,
                              tk_strings_join((char *[]){"node", server, NULL}, launch->command));
    return folder;
}

static const TkPlugin plugin = {
    .backend = "javascript",
    .version = "1",
    .runners = "Vitest, Jest or \"node --test\"",
    .attach = attach,
    .serve = serve,
};

static gpointer prepare(G_GNUC_UNUSED gpointer state, TkObservation *observation, GError **error) {
    return tk_plugin_watch(&plugin, observation, error);
}

static char *explain_empty(const TkEmptyRecording *recording) {
    return tk_plugin_explain_empty(
        recording, "they ran no code but their own and that of node_modules; name the code under "
                   "test with --include");
}

static gboolean understands(const TkRecipe *recipe) {
    return tk_plugin_understands(&plugin, recipe);
}

static gpointer start_mutator(TkSuite *suite) {
    return tk_plugin_mutator_start(&plugin, suite);
}

static const TkCheck checks[] = {
    {"record JavaScript", "node", "nodejs",
     "echo 'exports.one = () => 1' > sample.js && echo 'require(\"node:test\")(\"one\", () => { "
     "require(\"./sample\").one() })' > sample.test.js && \"$0\" record -- \"$1\" --test",
     .remedy = "it needs Node.js 20 or later"},
    {NULL},
};

const TkBackend tk_javascript_backend = {
    .name = "javascript",
    .languages = (const TkLanguage *const[]){&tk_javascript_language, NULL},
    .paths = {.test_folders = (const char *const[]){"__mocks__", "__fixtures__", NULL},
              .test_files = (const char *const[]){"*[-_]spec.[jt]s", "*.test-d.ts", "setupTests.*",
                                                  "jest[-.]setup.*", "vitest[-.]setup.*", NULL}},
    .prepare = prepare,
    .collect = tk_plugin_collect,
    .release = tk_plugin_release,
    .explain_empty = explain_empty,
    .mutator =
        &(const TkMutator){.understands = understands, .start = start_mutator, TK_PLUGIN_MUTATOR},
    .checks = checks,
};
