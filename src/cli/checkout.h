/* A store that came from elsewhere, as from a CI cache, must speak of the code that is here. */
#pragma once

#include "cli/options.h"

/* If the working folder lies in another copy of the project, moves the suite's commands there. */
gboolean tk_checkout_follow(const TkOptions *options, TkSuite *suite, GError **error);
/* The same, and returns the project's root, which the caller frees; NULL if nothing was recorded.
 */
char *tk_checkout_find(const TkOptions *options, TkSuite *suite, gboolean *has_moved,
                       GError **error);
/* The folder that source files are named from, which the caller frees. `given` may be NULL. */
char *tk_checkout_root(const char *given, TkStore *store, GError **error);
