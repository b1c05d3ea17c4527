#include "cli/options.h"
#include "formats/formats.h"

TkExit tk_command_export(const TkCommand *command, GStrv arguments, GError **error) {
    g_auto(TkOptions) options = {0};
    if (!tk_options_parse(command, &(TkSyntax){NULL, 1, 1}, arguments, &options, error))
        return TK_EXIT_BAD_INPUT;
    const TkFormat *format = tk_format_find(options.operands[0], error);
    g_autoptr(TkSuite) suite =
        !format               ? NULL
        : format->holds_facts ? tk_options_load_facts(&options, error)
                              : tk_options_load(&options, TK_LOAD_VALUES | TK_LOAD_SLICES, error);
    if (!suite)
        return TK_EXIT_BAD_INPUT;
    format->write(suite, stdout);
    return TK_EXIT_DONE;
}
