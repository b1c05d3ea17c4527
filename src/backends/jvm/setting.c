#include "backends/jvm/setting.h"

#include "backends/jvm/classfile/mutations.h"
#include "backends/jvm/text.h"
#include "backends/jvm/wire/java_log.h"
#include "util/patterns.h"
#include "util/secrets.h"
#include "util/support.h"

/* The project may be verified in another place than it was recorded in. */
#define ROOT_MARK "${testkin.root}"

/* These bear on what tests do. The server has a heap, a collector and compilers of its own. */
#define KEPT_OPTION                                                                                \
    "^(-D|-[ed]s?a\\b|-(en|dis)able|--(add|enable|illegal|patch|sun)-|--(upgrade-)?module-path|"   \
    "-javaagent:(?!.*jacoco)|-Xbootclasspath|-Xverify|-XX:.EnableDynamicAgentLoading)"
/* These are only the build tool's, or differ on each run. */
#define IDLE_PROPERTY                                                                              \
    "^-D((surefire|org\\.gradle|sun\\.java|jdk\\.module|env)\\.|java\\.(class\\.path|io\\.tmpdir)" \
    "=|"                                                                                           \
    "user\\.dir=|java\\.security\\.manager=worker\\.)"

static gboolean is_kept(const char *option) {
    return tk_matches(KEPT_OPTION, option, 0) && !tk_matches(IDLE_PROPERTY, option, 0) &&
           !tk_setting_may_be_secret(option);
}

static json_t *mark_root(const char *text, const char *root) {
    g_autoptr(GString) marked = g_string_new(text);
    if (!g_str_equal(root, "/"))
        g_string_replace(marked, root, ROOT_MARK, 0);
    return json_string(marked->str);
}

char *tk_java_setting_read(TkCursor record, const TkLaunch *launch, const TkScope *scope) {
    g_autofree char *usual = tk_plugin_server_word(launch, scope, NULL);
    g_autoptr(json_t) server = json_loads(usual, 0, NULL);
    g_autoptr(json_t) options = json_array();
    g_autoptr(json_t) places = json_array();
    while (tk_cursor_left(&record) > 0) {
        g_autofree char *word = tk_java_read_string(&record);
        g_autoptr(json_t) value = mark_root(word + (*word != '\0'), scope->root);
        if (*word == 'P' || (*word == 'O' && is_kept(word + 1)))
            json_array_append(*word == 'P' ? places : options, value);
        else if (*word == 'J' || *word == 'F' || *word == 'M')
            json_object_set(server,
                            *word == 'J'   ? "home"
                            : *word == 'F' ? "folder"
                                           : "heap",
                            value);
    }
    json_object_set(server, "options", options);
    json_object_set(server, "places", places);
    return json_dumps(server, JSON_COMPACT);
}

static void append_globs(GString *text, char sign, const char *const *globs) {
    for (; globs && *globs; globs++) {
        g_autofree char *dotted = g_strdelimit(g_strdup(*globs), "/\n", '.');
        g_string_append_printf(text, "%c%s\n", sign, dotted);
    }
}

/* Each test of a native suite comes here too, so no time goes into syncing. */
gboolean tk_java_scope_write(const char *folder, const char *mode, const TkScope *scope,
                             GError **error) {
    g_autoptr(GString) text = g_string_new(mode);
    g_string_append(text, mode ? "\n" : "");
    append_globs(text, '+', scope->include);
    append_globs(text, '-', scope->exclude);
    g_autofree char *path = g_build_filename(folder, TK_JAVA_SCOPE_FILE, NULL);
    return g_file_set_contents_full(path, text->str, -1, G_FILE_SET_CONTENTS_NONE, 0600, error);
}

void tk_java_add_confined_options(GStrvBuilder *words, const char *const *places) {
    /* A run is short, so the optimising compiler would only take time. */
    g_strv_builder_add_many(words, "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1",
                            "-XX:-UsePerfData", NULL);
    /* Else Mockito would attach it through a socket, which the sandbox forbids. */
    for (; *places; places++) {
        g_autofree char *option = g_strconcat("-javaagent:", *places, NULL);
        if (g_pattern_match_simple("*/byte-buddy-agent*.jar", *places))
            g_strv_builder_add(words, option);
    }
}

static GStrv make_command(const json_t *server, const char *agent, guint64 most_bytes) {
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_autofree char *java = g_build_filename(tk_json_text(server, "home"), "bin", "java", NULL);
    guint64 heap = g_ascii_strtoull(tk_json_text(server, "heap"), NULL, 10);
    g_autofree char *most_heap =
        g_strdup_printf("-Xmx%" G_GUINT64_FORMAT "m", MIN(heap, most_bytes / 2) >> 20);
    g_auto(GStrv) options = tk_json_strings(server, "options");
    g_auto(GStrv) places = tk_json_strings(server, "places");
    g_autofree char *path = g_strjoinv(":", places);
    g_strv_builder_add_many(words, java, agent, most_heap, "-XX:-DontCompileHugeMethods",
                            "-XX:-OmitStackTraceInFastThrow", NULL);
    tk_java_add_confined_options(words, (const char **)places);
    g_strv_builder_addv(words, (const char **)options);
    g_strv_builder_add_many(words, "-cp", path, "java.lang.TestkinServer", NULL);
    return g_strv_builder_end(words);
}

static json_t *read_server(const TkTest *test, const char *root) {
    g_autofree char *quoted = tk_json_quote(root);
    quoted[strlen(quoted) - 1] = '\0';
    g_autoptr(GString) text = g_string_new(test->recipe->words[TK_PLUGIN_WORD_SERVER]);
    g_string_replace(text, ROOT_MARK, quoted + 1, 0);
    return json_loads(text->str, 0, NULL);
}

static TkFolder *serve(G_GNUC_UNUSED const TkPlugin *plugin, const TkTest *test, guint64 most_bytes,
                       TkLaunch *launch, GError **error) {
    g_auto(TkPluginScope) own = tk_plugin_scope_of(test);
    g_autofree char *library = tk_support_file(TK_JAVA_AGENT, error);
    g_autoptr(TkFolder) folder = library ? tk_folder_new(error) : NULL;
    if (!folder || !tk_java_scope_write(folder->path, TK_JAVA_MODE_SERVER, &own.scope, error))
        return NULL;
    g_autoptr(json_t) server = read_server(test, own.scope.root);
    g_autofree char *agent = g_strdup_printf("-agentpath:%s=%s", library, folder->path);
    tk_launch_copy(launch, &test->launch);
    tk_launch_set_command(launch, make_command(server, agent, most_bytes));
    tk_launch_set_folder(launch, tk_json_text(server, "folder"));
    /* What these gave the recorded JVM is among its options. */
    const char *const variables[] = {"JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"};
    for (gsize index = 0; index < G_N_ELEMENTS(variables); index++)
        tk_launch_set_variable(launch, variables[index], NULL);
    return g_steal_pointer(&folder);
}

const TkPlugin tk_java_plugin = {
    .backend = "jvm",
    .version = TK_JAVA_MUTANTS_VERSION,
    .serve = serve,
};
