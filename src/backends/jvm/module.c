#include "backends/jvm/module.h"

#include "util/error.h"
#include "util/strings.h"

#include <string.h>

TkJavaModule *tk_java_module_new(const char *folder) {
    TkJavaModule module = {g_canonicalize_filename(folder, NULL), tk_strings_new(),
                           tk_strings_new(), tk_strings_new()};
    return g_memdup2(&module, sizeof module);
}

void tk_java_module_free(TkJavaModule *module) {
    g_free(module->folder);
    g_ptr_array_unref(module->tests);
    g_ptr_array_unref(module->application);
    g_ptr_array_unref(module->libraries);
    g_free(module);
}

static gboolean add_jars(GPtrArray *list, const char *place, GError **error) {
    g_autofree char *folder = g_path_get_dirname(place);
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    g_autoptr(GPtrArray) jars = tk_strings_new();
    for (const char *name = NULL; entries && (name = g_dir_read_name(entries));) {
        if (*name != '.' && g_str_has_suffix(name, ".jar"))
            g_ptr_array_add(jars, g_build_filename(folder, name, NULL));
    }
    g_ptr_array_sort(jars, tk_compare_strings);
    for (guint index = 0; index < jars->len; index++) {
        if (!tk_java_module_add(list, jars->pdata[index], error))
            return FALSE;
    }
    return jars->len > 0 || tk_fail(error, "%s: there is no jar in that folder", place);
}

gboolean tk_java_module_add(GPtrArray *list, const char *place, GError **error) {
    if (g_str_has_suffix(place, "/*"))
        return add_jars(list, place, error);
    g_autofree char *path = g_canonicalize_filename(place, NULL);
    if (strchr(path, ':'))
        return tk_fail(
            error, "%s: a class path cannot hold a colon: list each folder or jar by itself", path);
    if (!*place || !g_file_test(path, G_FILE_TEST_EXISTS))
        return tk_fail(
            error,
            "\"%s\": there is no such folder or jar (a relative path starts in the working folder)",
            place);
    g_ptr_array_add(list, g_steal_pointer(&path));
    return TRUE;
}

GStrv tk_java_module_class_path(const TkJavaModule *module) {
    g_autoptr(GStrvBuilder) places = g_strv_builder_new();
    const GPtrArray *lists[] = {module->tests, module->application, module->libraries};
    for (gsize list = 0; list < G_N_ELEMENTS(lists); list++) {
        for (guint index = 0; index < lists[list]->len; index++)
            g_strv_builder_add(places, lists[list]->pdata[index]);
    }
    return g_strv_builder_end(places);
}
