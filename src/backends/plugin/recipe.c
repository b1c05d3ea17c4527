#include "backends/plugin/recipe.h"

#include "backends/plugin/work.h"
#include "runners/runner.h"
#include "source/regression.h"
#include "util/error.h"
#include "util/hash.h"
#include "util/paths.h"
#include "util/strings.h"

/* The project may be verified in another place than it was recorded in. */
static char *root_from(const char *folder, const char *root) {
    if (!g_str_equal(folder, root) && !tk_path_is_within(folder, root))
        return g_strdup(root);
    GString *path = g_string_new(".");
    for (const char *next = folder + strlen(root); *next; next++)
        g_string_append(path, *next == '/' ? "/.." : "");
    return g_string_free(path, FALSE);
}

char *tk_plugin_server_word(const TkLaunch *launch, const TkScope *scope, json_t *command) {
    g_autofree char *root = root_from(launch->folder, scope->root);
    g_autoptr(json_t) server =
        json_pack("{ss*soso}", "root", root, "include", tk_json_strings_new(scope->include),
                  "exclude", tk_json_strings_new(scope->exclude));
    const TkRunner *runner = tk_runner_of(launch);
    if (runner && runner->makes_environments) {
        g_auto(GStrv) words = tk_json_strings(command, "words");
        g_auto(GStrv) masked = tk_command_masked((const char **)words);
        json_object_set_new(command, "words", tk_json_strings_new((const char **)masked));
        json_object_set(server, "command", command);
        json_object_set_new(server, "folder", json_string(launch->folder));
    }
    return json_dumps(server, JSON_COMPACT);
}

/* The TkFunction of each of its blocks of a kind, as a set. */
static GHashTable *functions_of(const TkProfile *profile, TkKind kind, const TkSites *sites) {
    GHashTable *functions = g_hash_table_new(NULL, NULL);
    for (gsize index = 0; index < tk_feature_set_size(profile->sets[kind]); index++) {
        const TkSite *site =
            tk_sites_get(sites, tk_feature_site(profile->sets[kind]->features[index]));
        if (site->function)
            g_hash_table_add(functions, (gpointer)site->function);
    }
    return functions;
}

static void add_functions(GHashTable *functions, const char *root, GPtrArray *paths,
                          guint64 *hash) {
    g_autoptr(GHashTable) files = g_hash_table_new(NULL, NULL);
    GHashTableIter iterator;
    const TkFunction *function = NULL;
    g_hash_table_iter_init(&iterator, functions);
    while (g_hash_table_iter_next(&iterator, (gpointer *)&function, NULL)) {
        *hash += tk_hash_join(0, function->code_hash);
        g_autofree char *path = g_hash_table_add(files, (gpointer)function->file)
                                    ? g_canonicalize_filename(function->file, root)
                                    : NULL;
        if (path)
            tk_strings_add_sorted(paths, path);
    }
}

TkDefinition tk_plugin_definition(const json_t *end, const TkScope *scope) {
    const json_t *lines = json_object_get(end, "lines");
    return (TkDefinition){g_strdup(tk_scope_name(scope, tk_json_text(end, "file"))),
                          (guint)json_integer_value(json_array_get(lines, 0)),
                          (guint)json_integer_value(json_array_get(lines, 1)),
                          tk_json_number(end, "text"),
                          .case_count = (guint)tk_json_number(end, "cases"),
                          .case_number = (guint)tk_json_number(end, "case")};
}

TkRecipe *tk_plugin_recipe_new(const TkPlugin *plugin, const char *server, const json_t *end,
                               const TkProfile *profile, const TkSites *sites, const char *root) {
    g_autoptr(GPtrArray) paths = tk_strings_new();
    g_auto(GStrv) files = tk_json_strings(end, "files");
    for (GStrv file = files; *file; file++)
        tk_strings_add_sorted(paths, *file);
    guint64 hash = tk_hash_text(
        tk_hash_join(tk_json_number(end, "code"), tk_json_number(end, "text")), plugin->version);
    g_autoptr(GHashTable) run = functions_of(profile, TK_KIND_BLOCK, sites);
    g_autoptr(GHashTable) borrowed = functions_of(profile, TK_KIND_BORROWED, sites);
    add_functions(run, root, paths, &hash);
    add_functions(borrowed, root, paths, &hash);
    g_ptr_array_add(paths, NULL);
    GStrv words = g_new0(char *, TK_PLUGIN_WORD_ADDRESS + 2);
    words[TK_PLUGIN_WORD_VERSION] = g_strdup(plugin->version);
    words[TK_PLUGIN_WORD_KILOBYTES] =
        g_strdup_printf("%" G_GUINT64_FORMAT, tk_json_number(end, "kilobytes"));
    words[TK_PLUGIN_WORD_SERVER] = g_strdup(server);
    words[TK_PLUGIN_WORD_ADDRESS] = json_dumps(json_object_get(end, "address"), JSON_COMPACT);
    TkRecipe recipe = {g_strdup(plugin->backend), hash,
                       .regression = tk_regression_word(tk_json_text(end, "comments")),
                       .programs = (GStrv)g_ptr_array_steal(paths, NULL), .words = words};
    return g_memdup2(&recipe, sizeof recipe);
}

static gboolean start_as_within_wrapper(const json_t *server, TkLaunch *launch, GError **error) {
    const json_t *command = json_object_get(server, "command");
    g_auto(GStrv) words = tk_json_strings(command, "words");
    if (!words[0] || g_strcmp0(tk_json_text(server, "folder"), launch->folder) != 0)
        return tk_fail_with(error, TK_ERROR_NOT_STARTED,
                            "its environment was made for another copy of the project");
    tk_launch_set_command(launch, g_steal_pointer(&words));
    tk_launch_set_folder(launch, tk_json_text(command, "folder"));
    g_strfreev(launch->environment);
    launch->environment = tk_json_strings(command, "environment");
    return tk_command_unmask(launch->command, error);
}

static const char *const *globs_in(const json_t *server, const char *key) {
    return json_array_size(json_object_get(server, key)) > 0
               ? (const char **)tk_json_strings(server, key)
               : NULL;
}

TkPluginScope tk_plugin_scope_of(const TkTest *test) {
    g_autoptr(json_t) server = json_loads(test->recipe->words[TK_PLUGIN_WORD_SERVER], 0, NULL);
    return (TkPluginScope){
        {g_canonicalize_filename(tk_json_text(server, "root"), test->launch.folder),
         globs_in(server, "include"), globs_in(server, "exclude")}};
}

void tk_plugin_scope_clear(TkPluginScope *own) {
    g_free((char *)own->scope.root);
    g_strfreev((GStrv)own->scope.include);
    g_strfreev((GStrv)own->scope.exclude);
}

TkFolder *tk_plugin_server_launch(const TkPlugin *plugin, const TkTest *test,
                                  G_GNUC_UNUSED guint64 most_bytes, TkLaunch *launch,
                                  GError **error) {
    g_autoptr(json_t) server = json_loads(test->recipe->words[TK_PLUGIN_WORD_SERVER], 0, NULL);
    tk_launch_copy(launch, &test->launch);
    if (!tk_command_unmask(launch->command, error))
        return NULL;
    if (json_object_get(server, "folder") && !start_as_within_wrapper(server, launch, error))
        return NULL;
    g_auto(TkPluginScope) own = tk_plugin_scope_of(test);
    return tk_plugin_prepare(plugin, TK_PLUGIN_MUTATE, &own.scope, launch, error);
}

gboolean tk_plugin_understands(const TkPlugin *plugin, const TkRecipe *recipe) {
    return g_strv_length(recipe->words) >= TK_PLUGIN_WORD_COUNT &&
           g_str_equal(recipe->words[TK_PLUGIN_WORD_VERSION], plugin->version);
}

/* Takes the functions of the test's blocks out of `ids`. Returns one that was not there. */
static const TkFunction *remove_functions(GHashTable *ids, const TkTest *test, TkKind kind,
                                          const TkSites *sites) {
    g_autoptr(GHashTable) functions = functions_of(&test->profile, kind, sites);
    const TkFunction *missing = NULL;
    GHashTableIter iterator;
    const TkFunction *function = NULL;
    g_hash_table_iter_init(&iterator, functions);
    while (g_hash_table_iter_next(&iterator, (gpointer *)&function, NULL)) {
        if (!g_hash_table_remove(ids, TK_AS_KEY(function->code_hash)) &&
            (!missing || tk_function_compare_names(function, missing) < 0))
            missing = function;
    }
    return missing;
}

gboolean tk_plugin_check_functions(const TkTest *test, const TkSites *sites, GHashTable *run,
                                   gboolean has_children, GError **error) {
    const TkFunction *missing = remove_functions(run, test, TK_KIND_BLOCK, sites);
    remove_functions(run, test, TK_KIND_BORROWED, sites);
    if (missing && !has_children)
        return tk_fail_with(error, TK_ERROR_COMMAND_FAILED, TK_PLUGIN_MISSING_FUNCTION,
                            missing->name);
    return g_hash_table_size(run) == 0 ||
           tk_fail_with(error, TK_ERROR_COMMAND_FAILED, TK_PLUGIN_MORE_FUNCTIONS);
}
