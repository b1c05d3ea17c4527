/* Turns a compiler's command line into one that instruments.
 *
 * The compiler's own driver still does all the work. It is only told to find `as` in testkin's
 * support folder, where a stand-in adds the probes and the runtime before it calls the real one.
 * An object file is therefore complete, and the link needs nothing from testkin. */
#pragma once

#include <glib.h>

/* Tells the stand-in which assembler is the real one. */
#define TK_ASSEMBLER_VARIABLE "TESTKIN_ASSEMBLER"
/* Options of the stand-in. Being on the command line, they are seen by compiler caches. */
#define TK_ASSEMBLER_LIGHT "--testkin-light"
#define TK_ASSEMBLER_OPTIMISED "--testkin-optimised"

typedef struct {
    GStrv arguments;
    char *assembler; /* NULL if the command compiles nothing and is left as it was */
} TkCompilerCommand;

gboolean tk_compiler_command(const char *const *original, const char *support_folder,
                             gboolean is_light, TkCompilerCommand *command, GError **error);
void tk_compiler_command_clear(TkCompilerCommand *command);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TkCompilerCommand, tk_compiler_command_clear)
