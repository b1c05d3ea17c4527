/* Gradle. All that testkin asks of it goes through init scripts, and any text within those through
 * Base64, so that it stays text. */
#include "exec/job.h"
#include "runners/junit_names.h"
#include "util/folder.h"
#include "util/strings.h"

enum {
    LONGEST_GROOVY_STRING = 20000 /* a class file's limit is 65,535 bytes */
};

/* A daemon that is already running never sees a variable, and one that starts would keep it for
 * later builds. Gradle also skips tests that it takes to be up to date. */
#define VARIABLE_SCRIPT                                                                            \
    "allprojects {\n"                                                                              \
    "    tasks.withType(Test).configureEach {\n"                                                   \
    "        outputs.upToDateWhen { false }\n"                                                     \
    "        outputs.cacheIf { false }\n"                                                          \
    "        doFirst { task ->\n"                                                                  \
    "            def name = '%s'\n"                                                                \
    "            def value = new String('%s'.decodeBase64(), 'UTF-8')\n"                           \
    "            task.environment(name, value + ' ' + (task.environment[name] ?: ''))\n"           \
    "        }\n"                                                                                  \
    "    }\n"                                                                                      \
    "}\n"

/* A module that holds none of the tests is no error, and a failure must not stop the next. */
#define SUBSET_SCRIPT                                                                              \
    "allprojects {\n"                                                                              \
    "    tasks.withType(Test).configureEach {\n"                                                   \
    "        ignoreFailures = true\n"                                                              \
    "        filter.failOnNoMatchingTests = false\n"                                               \
    "        new File(new String('%s'.decodeBase64(), 'UTF-8')).eachLine('UTF-8') { line ->\n"     \
    "            filter.includeTestsMatching(line)\n"                                              \
    "        }\n"                                                                                  \
    "    }\n"                                                                                      \
    "}\n"

static gboolean add_script(TkLaunch *launch, const char *folder, const char *script,
                           GError **error) {
    g_autofree char *path = g_build_filename(folder, "testkin.gradle", NULL);
    tk_launch_add_words(launch, (const char *[]){"--init-script", path, NULL});
    return g_file_set_contents(path, script, -1, error);
}

static gboolean pass_variable(TkLaunch *launch, const char *name, const char *value,
                              const char *folder, GError **error) {
    g_autofree char *encoded = g_base64_encode((const guchar *)value, strlen(value));
    g_autofree char *script = g_strdup_printf(VARIABLE_SCRIPT, name, encoded);
    return add_script(launch, folder, script, error);
}

static TkJob *job_for(gpointer state, const char *const *selectors, GError **error) {
    TkFolder *folder = tk_folder_new(error);
    if (!folder)
        return NULL;
    g_autoptr(TkJob) job = tk_junit_job(state);
    job->data = folder;
    job->free_data = (GDestroyNotify)tk_folder_free;
    g_autofree char *patterns = g_strdelimit(g_strjoinv("\n", (char **)selectors), "#", '.');
    g_autofree char *path = g_build_filename(folder->path, "tests", NULL);
    g_autofree char *encoded = g_base64_encode((const guchar *)path, strlen(path));
    g_autofree char *script = g_strdup_printf(SUBSET_SCRIPT, encoded);
    return g_file_set_contents(path, patterns, -1, error) &&
                   add_script(&job->launch, folder->path, script, error)
               ? g_steal_pointer(&job)
               : NULL;
}

/* Gradle runs a nested class's method unless it is excluded from each class around it too. */
static GPtrArray *keys_with_outer(const char *key) {
    GPtrArray *keys = tk_strings_new();
    const char *method = key + strcspn(key, "#");
    for (const char *end = key; *method && (end = memchr(end, '$', method - end)); end++)
        g_ptr_array_add(keys, g_strdup_printf("%.*s%s", (int)(end - key), key, method));
    g_ptr_array_add(keys, g_strdup(key));
    return keys;
}

static gboolean can_exclude(const char *key, GHashTable *kept) {
    g_autoptr(GPtrArray) keys = keys_with_outer(key);
    for (guint index = 0; index < keys->len; index++) {
        if (g_hash_table_contains(kept, keys->pdata[index]))
            return FALSE;
    }
    return !strpbrk(key, "*\n\r") && g_utf8_validate(key, -1, NULL);
}

static void append_patterns(GString *text, const char *key) {
    g_autoptr(GPtrArray) keys = keys_with_outer(key);
    for (guint index = 0; index < keys->len; index++) {
        g_autoptr(GString) pattern = g_string_new(keys->pdata[index]);
        g_string_replace(pattern, "#", ".", 1);
        g_string_replace(pattern, "\\", "\\\\", 0);
        g_string_replace(pattern, "'", "\\'", 0);
        g_string_append_printf(text, "%s\n", pattern->str);
    }
}

static gboolean write_selection(TkSelection *selection, GError **error) {
    g_autoptr(GPtrArray) keys = tk_junit_exclusions(selection, can_exclude, error);
    if (!keys)
        return FALSE;
    GString *text = selection->text;
    g_string_append(text, "// The tests that testkin leaves out.\ndef leftOut = ['''\n");
    for (gsize index = 0, start = text->len; index < keys->len; index++) {
        if (text->len - start > LONGEST_GROOVY_STRING)
            start = g_string_append(text, "''', '''\n")->len;
        append_patterns(text, keys->pdata[index]);
    }
    g_string_append(text, "'''].collectMany { it.readLines() }.findAll()\n"
                          "allprojects {\n"
                          "    tasks.withType(Test).configureEach { task ->\n"
                          "        task.filter.failOnNoMatchingTests = false\n"
                          "        leftOut.each { task.filter.excludeTestsMatching(it) }\n"
                          "        leftOut.each { task.filter.excludeTestsMatching(it + '[*') }\n"
                          "    }\n"
                          "}\n");
    selection->usage = g_strdup("gradle test --init-script FILE");
    return TRUE;
}

static TkJob *job_for_others(gpointer state, const TkSuite *suite, GError **error) {
    g_autofree char *path = NULL;
    TkJob *job = tk_junit_job_without(state, suite, &path, error);
    if (job)
        tk_launch_add_words(&job->launch,
                            (const char *[]){"--continue", "--init-script", path, NULL});
    return job;
}

static const TkSubsets subsets = {TK_JUNIT_SUBSETS, .job_for = job_for,
                                  .job_for_others = job_for_others};

const TkRunner tk_gradle_runner = {
    .name = "gradle",
    .program = "gradlew?",
    .idle_words = {"-[qi]|clean|--(quiet|info|continue|offline|(no-)?daemon)",
                   "--console|--max-workers"},
    .pass_variable = pass_variable,
    .subsets = &subsets,
    .write_selection = write_selection,
    .unit_of = tk_junit_key_of,
};
