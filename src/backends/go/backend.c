#include "backends/go/backend.h"

#include "backends/go/build.h"
#include "backends/go/language.h"
#include "backends/plugin/recipe.h"
#include "record/empty_recording.h"
#include "util/folder.h"
#include "util/hash.h"
#include "util/strings.h"

#include <unistd.h>

const TkPlugin tk_go_plugin = {.backend = "go", .version = "1"};

typedef struct {
    GHashTable *codes; /* a TkPluginCode for each TkGoBuild; the session's own */
    int memory;        /* -1 if no profile is wanted */
    TkGoRecording recording;
} Process;

static gpointer start(G_GNUC_UNUSED TkSession *session) {
    return g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)tk_plugin_code_free);
}

static void release(gpointer prepared) {
    Process *process = prepared;
    close(process->memory);
    tk_go_recording_clear(&process->recording);
    g_free(process);
}

static gpointer prepare(gpointer codes, TkObservation *observation, GError **error) {
    const TkSessionOptions *options = &observation->attempt.session->options;
    Process process = {codes, -1};
    if (!options->wants_profiles)
        return g_memdup2(&process, sizeof process);
    const TkLaunch *program =
        tk_go_program_of(observation->attempt.job->data, TK_GO_WITH_PROBES, &options->scope, error);
    if (!program || (process.memory = tk_go_memory_new(error)) < 0)
        return NULL;
    tk_go_memory_reset(process.memory, (TkGoHeader){.mode = TK_GO_MODE_RECORDING});
    g_autofree char *path = g_strdup_printf("/proc/%d/fd/%d", getpid(), process.memory);
    tk_launch_set_variable(&observation->launch, TK_GO_VARIABLE, path);
    g_free(observation->launch.command[0]);
    observation->launch.command[0] = g_strdup(program->command[0]);
    return g_memdup2(&process, sizeof process);
}

/* The name of a subtest stands for its row of a table. The frame is a hash of all code that is in
 * no function with probes, and becomes the recipe's last word. */
static void define(TkTest *test, const TkObservation *observation) {
    const TkSession *session = observation->attempt.session;
    const TkScope *scope = &session->options.scope;
    const TkGoFunction *function = observation->attempt.job->data;
    const json_t *tests = function->build->forms[TK_GO_WITH_PROBES].tests;
    const char *name = observation->launch.selector;
    int length = (int)strcspn(name, "/");
    g_autofree char *key = g_strdup_printf("%s:%.*s", observation->launch.folder, length, name);
    g_autoptr(json_t) own = json_deep_copy(json_object_get(json_object_get(tests, "tests"), key));
    if (!own)
        return;
    const char *frame = tk_json_text(tests, "frame");
    guint64 text = tk_hash_text(tk_json_number(own, "text"), name + length);
    json_object_set_new(own, "text", json_integer((json_int_t)(text >> 1)));
    json_object_set_new(own, "code", json_integer((json_int_t)(tk_hash_text(0, frame) >> 1)));
    json_object_set_new(own, "files", json_pack("[s]", tk_json_text(own, "file")));
    test->definition = tk_plugin_definition(own, scope);
    g_autofree char *server = tk_plugin_server_word(&observation->attempt.job->launch, scope, NULL);
    test->recipe = tk_plugin_recipe_new(&tk_go_plugin, server, own, &test->profile,
                                        session->inventory->sites, scope->root);
    g_auto(GStrv) words = test->recipe->words;
    test->recipe->words = tk_strings_join(words, (char *[]){(char *)frame, NULL});
}

static void keep_test_code(TkInventory *inventory, const char *package) {
    g_autoptr(GPtrArray) paths = tk_folder_list(package, "");
    for (guint index = 0; index < paths->len; index++) {
        if (g_str_has_suffix(paths->pdata[index], "_test.go"))
            tk_inventory_keep_test_code(inventory, paths->pdata[index]);
    }
}

/* A child may have run the project's code in a program that has no probes. */
static const char *find_gap(const TkGoRecording *recording) {
    if (!recording->has_met[TK_GO_ENDED])
        return "its program ended before it did";
    if (recording->has_met[TK_GO_CHILDREN])
        return "it starts other processes";
    return recording->is_full ? "it has more features than fit" : NULL;
}

static gboolean collect(gpointer prepared, const TkObservation *observation, TkJobResult *result,
                        G_GNUC_UNUSED GError **error) {
    Process *process = prepared;
    if (process->memory < 0)
        return TRUE;
    process->recording = tk_go_recording_read(process->memory);
    result->gap = find_gap(&process->recording);
    TkSession *session = observation->attempt.session;
    TK_SESSION_LOCK(session);
    TkGoBuild *build = ((const TkGoFunction *)observation->attempt.job->data)->build;
    if (!g_hash_table_contains(process->codes, build))
        g_hash_table_insert(
            process->codes, build,
            tk_plugin_code_new(build->forms[TK_GO_WITH_PROBES].folder, session->inventory));
    TkTest *test = result->tests->pdata[0];
    g_auto(TkDraft) draft = tk_draft_start();
    if (!tk_go_recording_draft(&process->recording, g_hash_table_lookup(process->codes, build),
                               &draft))
        result->gap = "it ran code whose description is lost";
    tk_plugin_draft_finish(&draft, session->inventory, session->options.is_light, &test->profile);
    define(test, observation);
    keep_test_code(session->inventory, observation->launch.folder);
    return TRUE;
}

const TkGoRecording *tk_go_recording_of(const TkObservation *observation) {
    guint index = 0;
    while (tk_backends[index] != &tk_go_backend)
        index++;
    const Process *process = observation->prepared->pdata[index];
    return process->memory < 0 ? NULL : &process->recording;
}

static char *explain_empty(const TkEmptyRecording *recording) {
    return g_strdup(recording->options->scope.include || recording->options->scope.exclude
                        ? "they ran no code that --include and --exclude leave in"
                        : "they ran no code of the module that is not test code; name more with "
                          "--include");
}

const TkBackend tk_go_backend = {
    .name = "go",
    .languages = (const TkLanguage *const[]){&tk_go_language, NULL},
    .start = start,
    .stop = (GDestroyNotify)g_hash_table_unref,
    .prepare = prepare,
    .collect = collect,
    .release = release,
    .explain_empty = explain_empty,
    .mutator = &tk_go_mutator,
};
