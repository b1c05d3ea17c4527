/* A store that came from elsewhere, as from a CI cache, must run the code that is here. */
#pragma once

#include "suite/suite.h"

/* The top of the copy of the project that the working folder lies in, if that is another than the
 * one at `old_root`; else NULL. The caller frees it. */
char *tk_suite_new_root(const TkSuite *suite, const char *old_root);

/* Makes the stored commands and listings refer to that copy. */
gboolean tk_suite_relocate(TkSuite *suite, const char *old_root, const char *new_root,
                           GError **error);
