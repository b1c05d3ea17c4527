#include "record/java_filter.h"

#include "record/java.h"

#include <string.h>

/* A module that holds none of the tests is no error, and a failure must not stop the next. */
#define GRADLE_SCRIPT                                                                              \
    "allprojects {\n"                                                                              \
    "    tasks.withType(Test).configureEach {\n"                                                   \
    "        ignoreFailures = true\n"                                                              \
    "        filter.failOnNoMatchingTests = false\n"                                               \
    "        new File(new String('%s'.decodeBase64(), 'UTF-8')).eachLine('UTF-8') { line ->\n"     \
    "            filter.includeTestsMatching(line)\n"                                              \
    "        }\n"                                                                                  \
    "    }\n"                                                                                      \
    "}\n"

/* With a later phase, Surefire would take the integration tests for its own. */
gboolean tk_java_filter_applies(const TkJob *job) {
    GStrv command = job->launch.command;
    if (!command || !g_str_equal(job->launch.runner, "command"))
        return FALSE;
    return tk_java_build_tool(&job->launch) == TK_BUILD_TOOL_GRADLE ||
           (tk_java_build_tool(&job->launch) == TK_BUILD_TOOL_MAVEN &&
            g_strv_contains((const char **)command, "test"));
}

/* A method whose name would be syntax in a filter is left to its whole class. */
static void append_pattern(GString *patterns, const char *name, TkBuildTool tool) {
    int class_length = (int)strcspn(name, ":[");
    g_string_append_len(patterns, name, class_length);
    const char *method = name + class_length + (name[class_length] == ':');
    g_autofree char *own = g_strndup(method, strcspn(method, "["));
    if (!g_regex_match_simple("^[\\w$]+$", own, 0, 0))
        return;
    g_string_append_printf(patterns, "%c%s", tool == TK_BUILD_TOOL_MAVEN ? '#' : '.', own);
    if (tool == TK_BUILD_TOOL_MAVEN && strchr(method, '['))
        g_string_append_printf(patterns, "+%s[*]", own);
}

static gboolean add_gradle_script(GStrvBuilder *words, const char *patterns, const char *folder,
                                  GError **error) {
    g_autofree char *list_path = g_build_filename(folder, "tests", NULL);
    g_autofree char *script_path = g_build_filename(folder, "filter.gradle", NULL);
    g_autofree char *encoded = g_base64_encode((const guchar *)list_path, strlen(list_path));
    g_autofree char *script = g_strdup_printf(GRADLE_SCRIPT, encoded);
    g_strv_builder_add_many(words, "--init-script", script_path, NULL);
    return g_file_set_contents(list_path, patterns, -1, error) &&
           g_file_set_contents(script_path, script, -1, error);
}

TkJob *tk_java_filter(const TkJob *job, const GPtrArray *names, const char *folder,
                      GError **error) {
    TkBuildTool tool = tk_java_build_tool(&job->launch);
    gboolean is_maven = tool == TK_BUILD_TOOL_MAVEN;
    g_autoptr(GString) patterns = g_string_new(is_maven ? "-Dtest=" : NULL);
    for (guint index = 0; index < names->len; index++) {
        g_string_append(patterns, index == 0 ? "" : is_maven ? "," : "\n");
        append_pattern(patterns, names->pdata[index], tool);
    }
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    for (GStrv word = job->launch.command; *word; word++) {
        if (!g_str_has_prefix(*word, "-Dtest="))
            g_strv_builder_add(words, *word);
    }
    if (is_maven)
        g_strv_builder_add_many(words, patterns->str, "-Dsurefire.failIfNoSpecifiedTests=false",
                                "-DfailIfNoTests=false", "-Dmaven.test.failure.ignore=true", NULL);
    else if (!add_gradle_script(words, patterns->str, folder, error))
        return NULL;

    TkJob *filtered = tk_job_from_launch(job->name, &job->launch);
    g_strfreev(filtered->launch.command);
    filtered->launch.command = g_strv_builder_end(words);
    filtered->is_anonymous = job->is_anonymous;
    return filtered;
}
