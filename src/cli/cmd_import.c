#include "cli/messages.h"
#include "cli/options.h"
#include "formats/formats.h"

TkExit tk_command_import(const TkCommand *command, GStrv arguments, GError **error) {
    g_auto(TkOptions) options = {0};
    if (!tk_options_parse(command, &(TkSyntax){NULL, 2, TK_ANY_NUMBER}, arguments, &options, error))
        return TK_EXIT_BAD_INPUT;
    const TkFormat *format = tk_format_find(options.operands[0], error);
    g_autoptr(TkStore) store =
        format ? tk_store_open(options.store_path, TK_STORE_WRITE, error) : NULL;
    g_autoptr(TkSuite) suite = tk_suite_new();
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    if (!store || !format->read((const char **)options.operands + 1, suite, warnings, error) ||
        !tk_store_import(store, suite, error))
        return TK_EXIT_BAD_INPUT;
    tk_notice_each(warnings);
    tk_notice("imported %u test%s into %s", tk_suite_size(suite), tk_plural(tk_suite_size(suite)),
              options.store_path);
    return TK_EXIT_DONE;
}
