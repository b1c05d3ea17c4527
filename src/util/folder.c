#include "util/folder.h"

#include "util/strings.h"

#include <ftw.h>
#include <glib/gstdio.h>

GPtrArray *tk_folder_list(const char *path, const char *prefix) {
    GPtrArray *paths = tk_strings_new();
    g_autoptr(GDir) entries = g_dir_open(path, 0, NULL);
    for (const char *name = NULL; entries && (name = g_dir_read_name(entries));) {
        if (g_str_has_prefix(name, prefix))
            g_ptr_array_add(paths, g_build_filename(path, name, NULL));
    }
    g_ptr_array_sort(paths, tk_compare_strings);
    return paths;
}

static int remove_entry(const char *path, G_GNUC_UNUSED const struct stat *status,
                        G_GNUC_UNUSED int kind, G_GNUC_UNUSED struct FTW *position) {
    g_remove(path);
    return 0;
}

TkFolder *tk_folder_new(GError **error) {
    g_autofree char *path = g_dir_make_tmp("testkin-XXXXXX", error);
    if (!path)
        return NULL;
    TkFolder *folder = g_new(TkFolder, 1);
    folder->path = g_canonicalize_filename(path, NULL);
    return folder;
}

void tk_folder_free(TkFolder *folder) {
    nftw(folder->path, remove_entry, 1, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
    g_free(folder->path);
    g_free(folder);
}
