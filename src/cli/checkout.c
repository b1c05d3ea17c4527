#include "cli/checkout.h"

#include "cli/messages.h"
#include "exec/relocation.h"
#include "record/presence.h"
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

char *tk_checkout_locate(const TkSuite *suite) {
    const TkTest *latest = NULL;
    for (guint number = 0; number < tk_suite_size(suite); number++) {
        const TkTest *test = tk_suite_test(suite, number);
        if (test->root && *test->root == '/' && (!latest || test->recording > latest->recording))
            latest = test;
    }
    char *here = latest ? tk_suite_new_root(suite, latest->root) : NULL;
    return here || !latest ? here : g_strdup(latest->root);
}

/* Where no test of a suite is found, it is the checkout that is missing. */
void tk_checkout_mark_deleted(TkSuite *suite) {
    g_autoptr(TkPresences) presences = tk_presences_new();
    g_autoptr(GPtrArray) gone = g_ptr_array_new();
    g_autoptr(GHashTable) found = g_hash_table_new(g_str_hash, g_str_equal);
    g_autofree char *root = NULL;
    for (guint number = 0; number < tk_suite_size(suite); number++) {
        TkTest *test = suite->tests->pdata[number];
        if (!test->definition.file || !test->suite ||
            (!root && !(root = tk_checkout_locate(suite))))
            continue;
        if (tk_presence_in_source(presences, root, test) == TK_GONE)
            g_ptr_array_add(gone, test);
        else
            g_hash_table_add(found, test->suite);
    }
    for (guint index = 0; index < gone->len; index++) {
        if (g_hash_table_contains(found, ((const TkTest *)gone->pdata[index])->suite))
            tk_test_mark_gone(gone->pdata[index]);
    }
}

void tk_checkout_mark_unlisted(TkSuite *suite) {
    g_autoptr(TkPresences) presences = tk_presences_new();
    for (guint number = 0; number < tk_suite_size(suite); number++) {
        if (tk_presence_in_listing(presences, tk_suite_test(suite, number)) == TK_GONE)
            tk_test_mark_gone(suite->tests->pdata[number]);
    }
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
