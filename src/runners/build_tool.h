/* `make TARGET`, `ninja TARGET` and `cmake --build DIR --target TARGET`, which start a runner. */
#pragma once

#include <glib.h>

#define TK_MAKE "g?make"

/* The folder that the command builds in, if `target` is all that it builds. Else NULL. The caller
 * frees it. */
char *tk_build_folder(const char *const *command, const char *target);
/* Whether there is one, and it holds a file of this name. */
gboolean tk_build_folder_holds(const char *const *command, const char *target, const char *name);
/* A copy of a make command without the options that name its folder. */
GStrv tk_make_without_folder(const char *const *command);
