#include "backends/jvm/source.h"

#include "backends/jvm/text.h"

static const char *const output_folders[] = {"/target/", "/build/", NULL};
static const char *const source_folders[] = {
    "src/main/java", "src/main/kotlin", "src/main/groovy", "src/main/scala", "src", NULL};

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

char *tk_java_source_path(const TkClass *class, TkCursor location, const char *root) {
    g_autofree char *module = find_module(location, root);
    g_autofree char *class_name = tk_java_text(class->name);
    g_autofree char *package = g_path_get_dirname(class_name);
    g_autofree char *named = tk_java_text(class->source_file);
    g_autofree char *file = g_path_get_basename(*named ? named : class_name);
    g_autofree char *own = g_build_filename(g_str_equal(package, ".") ? "" : package, file, NULL);
    for (const char *const *folder = source_folders; *folder; folder++) {
        g_autofree char *path = g_build_filename(module, *folder, own, NULL);
        if (g_file_test(path, G_FILE_TEST_EXISTS))
            return g_steal_pointer(&path);
    }
    return g_build_filename(module, own, NULL);
}
