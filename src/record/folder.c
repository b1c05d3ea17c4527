#include "record/folder.h"

#include <ftw.h>
#include <glib/gstdio.h>
#include <string.h>

char *tk_folder_make(GError **error) {
    g_autofree char *folder = g_dir_make_tmp("testkin-XXXXXX", error);
    return folder ? g_canonicalize_filename(folder, NULL) : NULL;
}

static int compare_paths(gconstpointer first, gconstpointer second) {
    return strcmp(*(const char *const *)first, *(const char *const *)second);
}

GPtrArray *tk_folder_list(const char *folder, const char *prefix) {
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GDir) entries = folder ? g_dir_open(folder, 0, NULL) : NULL;
    for (const char *name = NULL; entries && (name = g_dir_read_name(entries));) {
        if (g_str_has_prefix(name, prefix))
            g_ptr_array_add(paths, g_build_filename(folder, name, NULL));
    }
    g_ptr_array_sort(paths, compare_paths);
    return paths;
}

static int remove_entry(const char *path, G_GNUC_UNUSED const struct stat *status,
                        G_GNUC_UNUSED int kind, G_GNUC_UNUSED struct FTW *position) {
    g_remove(path);
    return 0;
}

void tk_folder_remove(const char *folder) {
    if (folder)
        nftw(folder, remove_entry, 1, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
}
