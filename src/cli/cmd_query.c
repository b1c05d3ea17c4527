#include "cli/messages.h"
#include "cli/prolog_options.h"
#include "formats/prolog_writer.h"
#include "util/error.h"

enum {
    DEFAULT_MOST_ANSWERS = 1000000
};

TkExit tk_command_query(const TkCommand *command, GStrv arguments, GError **error) {
    g_auto(TkPrologFlags) flags = {0};
    int most_answers = DEFAULT_MOST_ANSWERS;
    const GOptionEntry entries[] = {tk_rules_option(&flags),
                                    tk_prolog_timeout_option(&flags),
                                    {"max-answers", 0, 0, G_OPTION_ARG_INT, &most_answers,
                                     "Refuse a goal that has more (default 1000000)", "N"},
                                    G_OPTION_ENTRY_NULL};
    g_auto(TkOptions) options = {0};
    if (!tk_options_parse(command, &(TkSyntax){entries, 1, 1, .reads_calls = TRUE}, arguments,
                          &options, error))
        return TK_EXIT_BAD_INPUT;
    if (most_answers < 1)
        tk_fail(error, "--max-answers takes a number from 1 on, not %d", most_answers);
    else if (!*g_strstrip(options.operands[0]))
        tk_fail(error, "query needs a goal, as in: %s", command->example);
    g_autoptr(TkSuite) suite = *error ? NULL : tk_options_load_facts(&options, error);
    if (!suite)
        return TK_EXIT_BAD_INPUT;

    g_autoptr(GString) task = g_string_new("query(");
    tk_prolog_append_atom(task, options.operands[0]);
    g_string_append_printf(task, ", %d)", most_answers);
    guint64 count = 0;
    if (!tk_prolog_print(&flags, suite, &(TkPrologTask){task->str, options.format}, &count, error))
        return TK_EXIT_BAD_INPUT;
    if (count == 0)
        tk_notice("the goal has no answers");
    return TK_EXIT_DONE;
}
