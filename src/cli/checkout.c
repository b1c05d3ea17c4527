#include "cli/checkout.h"

#include "cli/messages.h"
#include "record/relisting.h"
#include "source/paths.h"
#include "suite/error.h"

#include <errno.h>
#include <stdlib.h>

static gboolean is_in_tree(const char *path, const char *root) {
    g_autofree char *real = realpath(path, NULL);
    return real && (g_str_equal(real, root) || tk_path_is_within(real, root));
}

static gboolean holds_recorded_source(const char *folder, const TkSuite *suite) {
    g_autoptr(GPtrArray) functions = tk_suite_functions_run(suite, NULL);
    for (guint index = 0; index < functions->len; index++) {
        g_autofree char *path =
            g_build_filename(folder, ((const TkFunction *)functions->pdata[index])->file, NULL);
        if (g_file_test(path, G_FILE_TEST_EXISTS))
            return TRUE;
    }
    return FALSE;
}

gboolean tk_checkout_follow(const TkOptions *options, TkSuite *suite, GError **error) {
    g_autoptr(TkStore) store = tk_store_open(options->store_path, TK_STORE_READ, error);
    g_autofree char *root = store ? tk_store_latest_root(store, error) : NULL;
    g_autofree char *here = tk_path_of_checkout();
    here = here ? here : realpath(".", NULL);
    gboolean has_moved = root && here && !g_str_equal(here, "/") && !is_in_tree(".", root) &&
                         holds_recorded_source(here, suite);
    for (guint test = 0; has_moved && test < tk_suite_size(suite); test++) {
        const char *folder = tk_suite_test(suite, test)->launch.folder;
        has_moved = !folder || !is_in_tree(".", folder);
    }
    if (has_moved) {
        tk_notice("the suite was recorded in %s, and is taken to be in %s now", root, here);
        tk_suite_relocate(suite, root, here, error);
    }
    return *error == NULL;
}

/* Outside a checkout, stay with the store's root, so that files keep their names wherever the next
 * recording is started from. */
char *tk_checkout_root(const char *given, TkStore *store, GError **error) {
    g_autofree char *earlier = tk_store_latest_root(store, error);
    if (*error)
        return NULL;
    g_autofree char *folder = given ? g_strdup(given) : tk_path_of_checkout();
    if (!folder)
        folder = g_strdup(earlier && g_file_test(earlier, G_FILE_TEST_IS_DIR) ? earlier : ".");
    char *root = realpath(folder, NULL);
    if (!root)
        tk_fail(error, "%s: cannot be the root: %s", folder, g_strerror(errno));
    else if (earlier && (tk_path_is_within(root, earlier) || tk_path_is_within(earlier, root)))
        tk_notice("the root was %s and is now %s, so source files get other names, and will not "
                  "match those in earlier profiles",
                  earlier, root);
    return root;
}
