#include "util/folder.h"

#include "util/error.h"
#include "util/strings.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <glib/gstdio.h>
#include <sys/file.h>
#include <unistd.h>

#define PREFIX "testkin-tmp."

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

static void remove_all(const char *path) {
    nftw(path, remove_entry, 1, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
}

static int open_folder(const char *path) {
    return open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
}

void tk_folders_sweep(void) {
    g_autoptr(GPtrArray) paths = tk_folder_list(g_get_tmp_dir(), PREFIX);
    for (guint index = 0; index < paths->len; index++) {
        int folder = open_folder(paths->pdata[index]);
        struct stat status;
        if (folder < 0)
            continue;
        if (fstat(folder, &status) == 0 && status.st_uid == geteuid() &&
            flock(folder, LOCK_EX | LOCK_NB) == 0)
            remove_all(paths->pdata[index]);
        close(folder);
    }
}

TkFolder *tk_folder_new(GError **error) {
    while (TRUE) {
        g_autofree char *path = g_dir_make_tmp(PREFIX "XXXXXX", error);
        int lock = path ? open_folder(path) : -1;
        if (!path)
            return NULL;
        if (lock < 0 && errno != ENOENT) {
            tk_fail(error, "%s: %s", path, g_strerror(errno));
            return NULL;
        }
        flock(lock, LOCK_SH);
        /* Another testkin may have swept it away before it was locked. */
        if (g_file_test(path, G_FILE_TEST_IS_DIR))
            return g_memdup2(&(TkFolder){g_canonicalize_filename(path, NULL), lock},
                             sizeof(TkFolder));
        close(lock);
    }
}

void tk_folder_free(TkFolder *folder) {
    remove_all(folder->path);
    close(folder->lock);
    g_free(folder->path);
    g_free(folder);
}
