#include "backends/jvm/source.h"

#include "backends/jvm/text.h"
#include "util/strings.h"

static const char *const output_folders[] = {"/target/", "/build/", NULL};
static const char *const languages[] = {"java", "kotlin", "groovy", "scala", NULL};
static const char *const plain_folders[] = {"src", NULL};
static const char *const plain_test_folders[] = {"test", "tests", "src", NULL};

static char *find_module(TkCursor location, const char *root) {
    g_autofree char *escaped = tk_java_text(location);
    g_autofree char *path = g_uri_unescape_string(escaped, NULL);
    g_autofree char *top = g_build_filename(root, "/", NULL);
    const char *end = NULL;
    for (const char *const *folder = output_folders; path && g_str_has_prefix(path, top) && *folder;
         folder++) {
        const char *found = g_strrstr(path + strlen(top) - 1, *folder);
        if (found && (!end || found > end))
            end = found;
    }
    return end ? g_strndup(path, end + 1 - path) : g_steal_pointer(&top);
}

/* Gradle names a folder of classes after its source set. */
static GPtrArray *list_folders(TkCursor location, gboolean is_test) {
    g_autofree char *path = tk_java_text(location);
    g_autofree char *last = g_path_get_basename(path);
    const char *set = !is_test ? "main" : strstr(path, "/build/classes/") ? last : "test";
    GPtrArray *folders = tk_strings_new();
    for (const char *const *language = languages; *language; language++)
        tk_strings_add(folders, "src/%s/%s", set, *language);
    for (const char *const *plain = is_test ? plain_test_folders : plain_folders; *plain; plain++)
        tk_strings_add(folders, "%s", *plain);
    return folders;
}

char *tk_java_source_path(const TkClass *class, TkCursor location, const char *root,
                          gboolean is_test) {
    g_autofree char *module = find_module(location, root);
    g_autofree char *class_name = tk_java_text(class->name);
    g_autofree char *package = g_path_get_dirname(class_name);
    g_autofree char *named = tk_java_text(class->source_file);
    g_autofree char *file = g_path_get_basename(*named ? named : class_name);
    g_autofree char *own = g_build_filename(g_str_equal(package, ".") ? "" : package, file, NULL);
    g_autoptr(GPtrArray) folders = list_folders(location, is_test);
    for (guint index = 0; index < folders->len; index++) {
        g_autofree char *path = g_build_filename(module, folders->pdata[index], own, NULL);
        if (g_file_test(path, G_FILE_TEST_EXISTS))
            return g_steal_pointer(&path);
    }
    return g_build_filename(module, own, NULL);
}
