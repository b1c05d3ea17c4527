#include "record/java.h"

#include "record/folder.h"
#include "record/java_log.h"
#include "suite/strings.h"
#include "wire/java_log.h"

#include <string.h>

#define OPTIONS_VARIABLE "JAVA_TOOL_OPTIONS"

/* A Gradle daemon that is already running never sees the variable, and one that starts would keep
 * it for later builds. Gradle also skips tests that it takes to be up to date. */
#define GRADLE_SCRIPT                                                                              \
    "allprojects {\n"                                                                              \
    "    tasks.withType(Test).configureEach {\n"                                                   \
    "        outputs.upToDateWhen { false }\n"                                                     \
    "        outputs.cacheIf { false }\n"                                                          \
    "        doFirst { task ->\n"                                                                  \
    "            def option = new String('%s'.decodeBase64(), 'UTF-8')\n"                          \
    "            def own = task.environment.JAVA_TOOL_OPTIONS ?: ''\n"                             \
    "            task.environment('JAVA_TOOL_OPTIONS', option + ' ' + own)\n"                      \
    "        }\n"                                                                                  \
    "    }\n"                                                                                      \
    "}\n"

struct TkJava {
    char *folder;
    TkLaunch launch;
};

TkBuildTool tk_java_build_tool(const TkLaunch *launch) {
    g_autofree char *program = g_path_get_basename(launch->command[0]);
    if (g_str_equal(program, "gradle") || g_str_equal(program, "gradlew"))
        return TK_BUILD_TOOL_GRADLE;
    return g_str_equal(program, "mvn") || g_str_equal(program, "mvnw") ? TK_BUILD_TOOL_MAVEN
                                                                       : TK_BUILD_TOOL_NONE;
}

static GStrv with_more(GStrv words, const char *first, const char *second) {
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    if (words)
        g_strv_builder_addv(builder, (const char **)words);
    g_strv_builder_add_many(builder, first, second, NULL);
    g_strfreev(words);
    return g_strv_builder_end(builder);
}

static void append_globs(GString *text, char sign, const char *const *globs) {
    for (; globs && *globs; globs++) {
        g_autofree char *dotted = g_strdelimit(g_strdup(*globs), "/\n", '.');
        g_string_append_printf(text, "%c%s\n", sign, dotted);
    }
}

/* Each test of a native suite comes here too, so no time goes into syncing. */
static gboolean write_file(const char *path, const char *text, GError **error) {
    return g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_NONE, 0600, error);
}

static gboolean add_to_gradle(TkJava *java, const char *option, GError **error) {
    g_autofree char *path = g_build_filename(java->folder, "agent.gradle", NULL);
    g_autofree char *encoded = g_base64_encode((const guchar *)option, strlen(option));
    g_autofree char *script = g_strdup_printf(GRADLE_SCRIPT, encoded);
    java->launch.command = with_more(java->launch.command, "--init-script", path);
    return write_file(path, script, error);
}

static void add_to_environment(TkJava *java, const char *option) {
    g_auto(GStrv) environment = tk_process_environment(java->launch.environment);
    const char *own = g_environ_getenv(environment, OPTIONS_VARIABLE);
    g_autofree char *change = g_strdup_printf(OPTIONS_VARIABLE "=%s %s", option, own ? own : "");
    java->launch.environment = with_more(java->launch.environment, g_strchomp(change), NULL);
}

TkJava *tk_java_new(const char *agent, gboolean has_calls, const TkScope *scope,
                    const TkLaunch *launch, GError **error) {
    g_autoptr(TkJava) java = g_new0(TkJava, 1);
    tk_launch_copy(&java->launch, launch);
    java->folder = tk_folder_make(error);
    if (!java->folder)
        return NULL;
    g_autoptr(GString) globs = g_string_new(has_calls ? TK_JAVA_MODE_CALLS "\n" : NULL);
    append_globs(globs, '+', scope->include);
    append_globs(globs, '-', scope->exclude);
    g_autofree char *scope_path = g_build_filename(java->folder, TK_JAVA_SCOPE_FILE, NULL);
    char quote = strchr(agent, '"') || strchr(java->folder, '"') ? '\'' : '"';
    g_autofree char *option =
        g_strdup_printf("%c-agentpath:%s=%s%c", quote, agent, java->folder, quote);
    gboolean is_gradle = tk_java_build_tool(launch) == TK_BUILD_TOOL_GRADLE;
    if (!write_file(scope_path, globs->str, error) ||
        (is_gradle && !add_to_gradle(java, option, error)))
        return NULL;
    if (!is_gradle)
        add_to_environment(java, option);
    return g_steal_pointer(&java);
}

void tk_java_free(TkJava *java) {
    tk_folder_remove(java->folder);
    g_free(java->folder);
    tk_launch_clear(&java->launch);
    g_free(java);
}

const TkLaunch *tk_java_launch(const TkJava *java) {
    return &java->launch;
}

/* A test that ran again, or that shares its name with another, becomes name[#2]. After a failure
 * it may well be a second try. */
static void make_names_distinct(const GPtrArray *tests, const TkJob *job) {
    g_autoptr(GHashTable) uses = tk_string_table_new();
    g_autoptr(GHashTable) failures = tk_string_table_new();
    for (guint index = 0; index < tests->len; index++) {
        TkTest *test = tests->pdata[index];
        if (tk_test_has_ever_failed(test))
            g_hash_table_add(failures, g_strdup(test->name));
        else if (g_hash_table_contains(failures, test->name))
            tk_test_add_tag(test, TK_TAG_FLAKY);
        guint number = GPOINTER_TO_UINT(g_hash_table_lookup(uses, test->name)) + 1;
        g_autofree char *own =
            number > 1 ? g_strdup_printf("%s[#%u]", test->name, number) : g_strdup(test->name);
        g_hash_table_insert(uses, test->name, GUINT_TO_POINTER(number));
        test->name = job->is_anonymous ? g_strdup(own) : g_strconcat(job->name, "/", own, NULL);
    }
}

void tk_java_split(const TkJava *java, const TkFinishedRun *run, TkSplit *split) {
    if (split->has_boundaries)
        return;
    TkTest *whole = split->tests->pdata[0];
    g_autoptr(GPtrArray) tests =
        tk_java_logs_read(java->folder, tk_catalog_inventory(run->catalog), run->is_light, whole);
    if (tests->len == 0)
        return;
    gboolean is_explained = !tk_outcome_is_failure(tk_test_latest_run(whole)->outcome);
    for (guint index = 0; index < tests->len; index++) {
        TkRun *own = &g_array_index(((TkTest *)tests->pdata[index])->runs, TkRun, 0);
        is_explained |= tk_outcome_is_failure(own->outcome);
        if (own->outcome == TK_OUTCOME_CRASHED && run->result->end == TK_PROCESS_INTERRUPTED)
            own->outcome = TK_OUTCOME_UNKNOWN;
        else if (own->outcome == TK_OUTCOME_CRASHED && run->result->end == TK_PROCESS_TIMED_OUT)
            own->outcome = TK_OUTCOME_TIMEOUT;
    }
    if (!is_explained)
        split->unexplained_failure = g_strdup(tk_test_latest_run(whole)->message);
    make_names_distinct(tests, run->job);
    g_ptr_array_unref(split->tests);
    split->tests = g_steal_pointer(&tests);
    split->has_boundaries = TRUE;
}
