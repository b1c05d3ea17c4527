#include "record/folder.h"

#include "suite/strings.h"

#include <ftw.h>
#include <glib/gstdio.h>

char *tk_folder_make(GError **error) {
    g_autofree char *folder = g_dir_make_tmp("testkin-XXXXXX", error);
    return folder ? g_canonicalize_filename(folder, NULL) : NULL;
}

GPtrArray *tk_folder_list(const char *folder, const char *prefix) {
    GPtrArray *paths = tk_strings_new();
    g_autoptr(GDir) entries = folder ? g_dir_open(folder, 0, NULL) : NULL;
    for (const char *name = NULL; entries && (name = g_dir_read_name(entries));) {
        if (g_str_has_prefix(name, prefix))
            g_ptr_array_add(paths, g_build_filename(folder, name, NULL));
    }
    g_ptr_array_sort(paths, tk_compare_strings);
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

TkSharedFolder *tk_shared_folder_make(GError **error) {
    TkSharedFolder folder = {tk_folder_make(error)};
    return folder.path ? g_atomic_rc_box_dup(sizeof folder, &folder) : NULL;
}

static void clear_shared_folder(gpointer folder) {
    tk_folder_remove(((TkSharedFolder *)folder)->path);
    g_free(((TkSharedFolder *)folder)->path);
}

void tk_shared_folder_release(TkSharedFolder *folder) {
    g_atomic_rc_box_release_full(folder, clear_shared_folder);
}
