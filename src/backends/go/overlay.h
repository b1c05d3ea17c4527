/* Has the project's code rewritten for one form of its test programs. */
#pragma once

#include "backends/go/build.h"

/* Gives that form its `tests`. Returns the path of a file for -overlay, which the caller frees. */
char *tk_go_overlay_make(TkGoBuild *build, TkGoForm form, const TkScope *scope, GError **error);
