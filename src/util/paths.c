#include "util/paths.h"

#include <stdlib.h>
#include <string.h>

gboolean tk_path_is_within(const char *path, const char *folder) {
    return g_str_has_prefix(path, folder) && path[strlen(folder)] == '/';
}

gboolean tk_path_ends_with(const char *path, const char *ending) {
    return g_str_has_suffix(path, ending) && strlen(path) > strlen(ending) &&
           path[strlen(path) - strlen(ending) - 1] == '/';
}

char *tk_path_of_checkout(void) {
    char *folder = realpath(".", NULL);
    while (folder && !g_str_equal(folder, "/")) {
        g_autofree char *marker = g_build_filename(folder, ".git", NULL);
        if (g_file_test(marker, G_FILE_TEST_EXISTS))
            return folder;
        g_autofree char *child = folder;
        folder = g_path_get_dirname(child);
    }
    g_free(folder);
    return NULL;
}
