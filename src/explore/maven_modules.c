#include "explore/maven_modules.h"

#include "util/error.h"
#include "util/folder.h"
#include "util/process.h"

#include <fts.h>
#include <string.h>

#define PLUGIN "org.apache.maven.plugins:maven-dependency-plugin:3.8.1"
#define SEPARATOR "/testkin-then"

static gboolean run_maven(const char *const *arguments, GError **error) {
    g_autofree char *maven = g_find_program_in_path("mvn");
    if (!maven && !g_file_test("mvnw", G_FILE_TEST_IS_EXECUTABLE))
        return tk_fail(error,
                       "this needs Maven: install the package maven, or give a configuration");
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add_many(words, maven ? maven : "./mvnw", "--batch-mode", "--quiet", NULL);
    g_strv_builder_addv(words, (const char **)arguments);
    g_auto(GStrv) command = g_strv_builder_end(words);
    g_auto(TkProcessResult) result = {0};
    g_autoptr(GError) cause = NULL;
    if (tk_process_ask(&(TkLaunch){.command = command}, &result, &cause))
        return TRUE;
    if (!tk_error_is(cause, TK_ERROR_COMMAND_FAILED))
        return tk_fail_from(error, &cause);
    const char *line = strstr(result.output->str, "[ERROR]");
    line = line ? line : result.errors->str;
    return tk_fail_with(error, TK_ERROR_COMMAND_FAILED, "Maven could not tell the class path: %.*s",
                        (int)strcspn(line, "\n"), line);
}

static int find_jar(const GPtrArray *libraries, const char *artifact) {
    g_autofree char *pattern = g_strdup_printf("*/org/junit/*/%s/*.jar", artifact);
    int index = (int)libraries->len - 1;
    while (index >= 0 && !g_pattern_match_simple(pattern, libraries->pdata[index]))
        index--;
    return index;
}

/* Surefire brings these itself, in the version of a jar that the project has. */
static gboolean add_sibling(TkJavaModule *module, const char *group, const char *known,
                            const char *artifact, GError **error) {
    int index = find_jar(module->libraries, known);
    if (index < 0 || find_jar(module->libraries, artifact) >= 0)
        return TRUE;
    g_autoptr(GString) path = g_string_new(module->libraries->pdata[index]);
    g_string_replace(path, known, artifact, 0);
    g_autofree char *folder = g_path_get_dirname(path->str);
    g_autofree char *option =
        g_strdup_printf("-Dartifact=%s:%s:%s", group, artifact, strrchr(folder, '/') + 1);
    return (g_file_test(path->str, G_FILE_TEST_EXISTS) ||
            run_maven((const char *[]){"--non-recursive", (PLUGIN ":get"), option, NULL}, error)) &&
           tk_java_module_add(module->libraries, path->str, error);
}

static gboolean add_launcher(TkJavaModule *module, GError **error) {
    const char *platform = "org.junit.platform";
    const char *commons = "junit-platform-commons";
    return add_sibling(module, "org.junit.jupiter", "junit-jupiter-api", "junit-jupiter-engine",
                       error) &&
           add_sibling(module, platform, commons, "junit-platform-launcher", error) &&
           add_sibling(module, platform, commons, "junit-platform-engine", error);
}

/* `places` are the module's folder, and those of its classes and of its test classes. */
static gboolean read_module(GStrv places, const char *listing, GPtrArray *modules, GError **error) {
    g_autofree char *text = NULL;
    if (g_strv_length(places) < 3 || !g_file_test(places[2], G_FILE_TEST_IS_DIR))
        return TRUE;
    if (!g_file_get_contents(listing, &text, NULL, error))
        return FALSE;
    TkJavaModule *module = tk_java_module_new(places[0]);
    g_ptr_array_add(modules, module);
    if (!tk_java_module_add(module->tests, places[2], error))
        return FALSE;
    tk_java_module_add(module->application, places[1], NULL);
    g_auto(GStrv) entries = g_strsplit(g_strstrip(text), ":", -1);
    for (GStrv entry = entries; *entry; entry++) {
        gboolean is_module =
            g_file_test(*entry, G_FILE_TEST_IS_DIR) && !g_str_has_suffix(*entry, "test-classes");
        tk_java_module_add(is_module ? module->application : module->libraries, *entry, NULL);
    }
    return add_launcher(module, error);
}

static int compare_modules(gconstpointer first, gconstpointer second) {
    return strcmp((*(const TkJavaModule *const *)first)->folder,
                  (*(const TkJavaModule *const *)second)->folder);
}

static gboolean read_modules(char *folder, GPtrArray *modules, GError **error) {
    FTS *tree = fts_open((char *[]){folder, NULL}, FTS_PHYSICAL | FTS_NOCHDIR, NULL);
    gboolean is_well = TRUE;
    for (const FTSENT *entry = NULL; is_well && tree && (entry = fts_read(tree));) {
        g_auto(GStrv) places = g_strsplit(entry->fts_path + strlen(folder), SEPARATOR, -1);
        is_well = entry->fts_info != FTS_F || read_module(places, entry->fts_path, modules, error);
    }
    if (tree)
        fts_close(tree);
    g_ptr_array_sort(modules, compare_modules);
    return is_well;
}

/* Maven only finds a module's siblings if the phases that build them have come, so those are gone
 * through with their work skipped. It fills in each module's folders in the name of the file. */
GPtrArray *tk_maven_modules(GError **error) {
    g_autoptr(TkFolder) folder = tk_folder_new(error);
    if (!folder)
        return NULL;
    g_autofree char *output =
        g_strconcat("-Dmdep.outputFile=", folder->path,
                    "${project.basedir}" SEPARATOR "${project.build.outputDirectory}" SEPARATOR
                    "${project.build.testOutputDirectory}" SEPARATOR,
                    NULL);
    const char *arguments[] = {"-Dmaven.main.skip",
                               "-Dmaven.test.skip",
                               "-Dmaven.resources.skip",
                               "test-compile",
                               (PLUGIN ":build-classpath"),
                               output,
                               NULL};
    g_autoptr(GPtrArray) modules =
        g_ptr_array_new_with_free_func((GDestroyNotify)tk_java_module_free);
    gboolean is_well =
        run_maven(arguments, error) && read_modules(folder->path, modules, error) &&
        (modules->len > 0 ||
         tk_fail(error, "no module has test classes: run \"mvn test-compile\" first"));
    return is_well ? g_steal_pointer(&modules) : NULL;
}
