#include "cli/checkout.h"

#include "cli/messages.h"
#include "exec/relocation.h"
#include "util/error.h"
#include "util/paths.h"

#include <errno.h>
#include <stdlib.h>

char *tk_checkout_find(const TkOptions *options, TkSuite *suite, gboolean *has_moved,
                       GError **error) {
    g_autoptr(TkStore) store = tk_store_open(options->store_path, TK_STORE_READ, error);
    g_autofree char *root = store ? tk_store_latest_root(store, error) : NULL;
    char *here = root ? tk_suite_new_root(suite, root) : NULL;
    *has_moved = here != NULL;
    if (!here)
        return g_steal_pointer(&root);
    tk_notice("the suite was recorded in %s, and is taken to be in %s now", root, here);
    tk_suite_relocate(suite, root, here, error);
    return here;
}

gboolean tk_checkout_follow(const TkOptions *options, TkSuite *suite, GError **error) {
    g_free(tk_checkout_find(options, suite, &(gboolean){0}, error));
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
