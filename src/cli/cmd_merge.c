#include "cli/messages.h"
#include "cli/options.h"
#include "util/error.h"

static gboolean check_inputs(const TkOptions *options, GError **error) {
    for (GStrv path = options->operands; *path; path++) {
        if (tk_is_same_file(options->store_path, *path))
            return tk_fail(error,
                           "%s is the store that is merged into: leave it out, or name "
                           "another with --db",
                           *path);
    }
    return TRUE;
}

TkExit tk_command_merge(const TkCommand *command, GStrv arguments, GError **error) {
    TkIntake intake = {0};
    const GOptionEntry entries[] = {{"whole", 0, 0, G_OPTION_ARG_NONE, &intake.is_whole,
                                     "These stores hold all tests: retire any other", NULL},
                                    G_OPTION_ENTRY_NULL};
    g_auto(TkOptions) options = {0};
    if (!tk_options_parse(command, &(TkSyntax){entries, 1, TK_ANY_NUMBER}, arguments, &options,
                          error) ||
        !check_inputs(&options, error))
        return TK_EXIT_BAD_INPUT;
    g_autoptr(TkStore) store = tk_store_open(options.store_path, TK_STORE_WRITE, error);
    if (!store || !tk_store_merge(store, (const char **)options.operands, &intake, error))
        return TK_EXIT_BAD_INPUT;
    tk_notice_intake("merged", &intake, options.store_path);
    return TK_EXIT_DONE;
}
