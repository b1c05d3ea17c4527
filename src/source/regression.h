/* Whether a test says that it guards against a bug that was once there. Mutants cannot stand for
 * that bug, so such a test stays. */
#pragma once

#include <glib.h>

/* The word of a name, a path or a comment that says so, which the caller frees; or NULL. */
char *tk_regression_word(const char *text);
/* The same for the parts of `text` that the first group of a regular expression finds. */
char *tk_regression_word_within(const char *text, const char *parts);
