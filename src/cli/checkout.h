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

/* Where the suite's files are now; NULL if it was never recorded. It says and changes nothing. */
char *tk_checkout_locate(const TkSuite *suite);
/* These mark the tests that have gone since they were recorded: from their source files, or from
 * their runner's listing, which is asked again. */
void tk_checkout_mark_deleted(TkSuite *suite);
void tk_checkout_mark_unlisted(TkSuite *suite);
