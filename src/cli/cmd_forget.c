#include "advise/redundancy.h"
#include "cli/messages.h"
#include "cli/options.h"
#include "util/error.h"
#include "util/strings.h"

static gboolean is_chosen(const TkTest *test, const char *suite_name, const char *glob) {
    return (!suite_name || g_strcmp0(test->suite, suite_name) == 0) &&
           tk_name_matches(glob, test->name);
}

/* Every glob must match, so that a slip of the hand changes nothing. */
static GHashTable *choose_tests(const TkSuite *suite, const char *suite_name, GStrv globs,
                                GError **error) {
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    for (; *globs; globs++) {
        gboolean has_matched = FALSE;
        for (guint index = 0; index < tk_suite_size(suite); index++) {
            const TkTest *test = tk_suite_test(suite, index);
            if (is_chosen(test, suite_name, *globs)) {
                g_hash_table_add(names, test->name);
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
    g_autoptr(TkSuite) suite = tk_options_load(&options, 0, error);
    g_autoptr(GHashTable) chosen =
        suite ? choose_tests(suite, suite_name, options.operands, error) : NULL;
    g_autoptr(TkStore) store =
        chosen ? tk_store_open(options.store_path, TK_STORE_WRITE, error) : NULL;
    if (!store)
        return TK_EXIT_BAD_INPUT;
    guint count = 0;
    g_autofree const char **names = (const char **)g_hash_table_get_keys_as_array(chosen, &count);
    if (!tk_store_retire(store, names, error))
        return TK_EXIT_BAD_INPUT;
    tk_notice("retired %u test%s; recording a test again brings it back", count, tk_plural(count));
    return TK_EXIT_DONE;
}
