#include "backends/native/instrument/compiler.h"
#include "cli/commands.h"
#include "util/error.h"
#include "util/support.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

/* The options are read by hand, since all that follows the compiler's name is the compiler's. */
TkExit tk_command_cc(const TkCommand *command, GStrv arguments, GError **error) {
    gboolean is_light = FALSE;
    for (; *arguments; arguments++) {
        if (g_str_equal(*arguments, "--help") || g_str_equal(*arguments, "-h")) {
            printf("Usage:\n  testkin cc [--light] %s\n\n%s\n\nOptions:\n"
                   "  --light    Count blocks and arcs only: faster, but blind to values\n\n"
                   "Example:\n  %s\n",
                   command->operands, command->summary, command->example);
            return TK_EXIT_DONE;
        }
        if (g_str_equal(*arguments, "--light"))
            is_light = TRUE;
        else if (g_str_has_suffix(*arguments, "testkin") && g_strcmp0(arguments[1], "cc") == 0)
            arguments++; /* it is both the launcher and CC */
        else
            break;
    }
    if (!*arguments || **arguments == '-') {
        tk_fail(error, "cc needs the compiler's name first, as in: %s", command->example);
        return TK_EXIT_BAD_INPUT;
    }

    g_autofree char *runtime = tk_support_file("runtime.s", error);
    g_autofree char *support_folder = runtime ? g_path_get_dirname(runtime) : NULL;
    g_auto(TkCompilerCommand) compiler = {0};
    if (!support_folder ||
        !tk_compiler_command((const char **)arguments, support_folder, is_light, &compiler, error))
        return TK_EXIT_BAD_INPUT;
    if (compiler.assembler)
        g_setenv(TK_ASSEMBLER_VARIABLE, compiler.assembler, TRUE);
    execvp(compiler.arguments[0], compiler.arguments);
    tk_fail(error, "cannot run the compiler %s: %s", compiler.arguments[0], g_strerror(errno));
    return TK_EXIT_BAD_INPUT;
}
