#include "util/support.h"

#include "util/error.h"

/* Beside the program in a build folder, and beside its bin folder once installed. */
static const char *const places[] = {"lib/testkin", "../lib/testkin"};

char *tk_support_file(const char *name, GError **error) {
    g_autofree char *program = g_file_read_link("/proc/self/exe", error);
    if (!program)
        return NULL;
    g_autofree char *home = g_path_get_dirname(program);
    for (gsize index = 0; index < G_N_ELEMENTS(places); index++) {
        g_autofree char *folder = g_canonicalize_filename(places[index], home);
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (g_file_test(path, G_FILE_TEST_EXISTS))
            return g_steal_pointer(&path);
    }
    tk_fail(error, "%s/%s/%s is missing: link to the program instead of copying it", home,
            places[0], name);
    return NULL;
}
