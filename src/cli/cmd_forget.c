#include "cli/messages.h"
#include "cli/options.h"
#include "util/error.h"
#include "util/strings.h"

/* Every glob must match, so that a slip of the hand changes nothing. */
static GHashTable *choose_tests(const GPtrArray *all, const char *suite_name, GStrv globs,
                                GError **error) {
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    for (; *globs; globs++) {
        gboolean has_matched = FALSE;
        for (guint index = 0; index < all->len; index++) {
            if (tk_name_matches(*globs, all->pdata[index])) {
                g_hash_table_add(names, all->pdata[index]);
                has_matched = TRUE;
            }
        }
        if (!has_matched) {
            tk_fail(error, "no test%s matches \"%s\": \"testkin tests\" lists tests and suites",
                    suite_name ? " of that suite" : "", *globs);
            return NULL;
        }
    }
    return g_steal_pointer(&names);
}

TkExit tk_command_forget(const TkCommand *command, GStrv arguments, GError **error) {
    g_autofree char *suite_name = NULL;
    const GOptionEntry entries[] = {
        {"suite", 0, 0, G_OPTION_ARG_FILENAME, &suite_name, "Only tests of this suite", "NAME"},
        G_OPTION_ENTRY_NULL};
    g_auto(TkOptions) options = {0};
    if (!tk_options_parse(command, &(TkSyntax){entries, 1, TK_ANY_NUMBER}, arguments, &options,
                          error))
        return TK_EXIT_BAD_INPUT;
    g_autoptr(TkStore) reader = tk_store_open(options.store_path, TK_STORE_READ, error);
    g_autoptr(GPtrArray) all = reader ? tk_store_names(reader, suite_name, error) : NULL;
    g_autoptr(GHashTable) chosen =
        all ? choose_tests(all, suite_name, options.operands, error) : NULL;
    g_autoptr(TkStore) store =
        chosen ? tk_store_open(options.store_path, TK_STORE_WRITE, error) : NULL;
    if (!store)
        return TK_EXIT_BAD_INPUT;
    guint count = 0;
    g_autofree const char **names = (const char **)g_hash_table_get_keys_as_array(chosen, &count);
    if (!tk_store_forget(store, names, error))
        return TK_EXIT_BAD_INPUT;
    tk_notice("retired %u test%s, without any output; recording a test again brings it back", count,
              tk_plural(count));
    return TK_EXIT_DONE;
}
