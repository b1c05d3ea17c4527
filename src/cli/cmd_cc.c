#include "cli/commands.h"
#include "instrument/compiler.h"
#include "suite/error.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

/* Beside the program in a build folder, and beside its bin folder once installed. */
static char *find_support_folder(GError **error) {
    g_autofree char *program = g_file_read_link("/proc/self/exe", error);
    if (!program)
        return NULL;
    g_autofree char *home = g_path_get_dirname(program);
    for (const char *const *place = (const char *[]){"lib/testkin", "../lib/testkin", NULL}; *place;
         place++) {
        g_autofree char *folder = g_canonicalize_filename(*place, home);
        g_autofree char *runtime = g_build_filename(folder, "runtime.s", NULL);
        if (g_file_test(runtime, G_FILE_TEST_EXISTS))
            return g_steal_pointer(&folder);
    }
    tk_fail(error,
            "%s/lib/testkin/runtime.s is missing: link to the program instead of copying it "
            "(and native recording needs x86-64)",
            home);
    return NULL;
}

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

    g_autofree char *support_folder = find_support_folder(error);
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
