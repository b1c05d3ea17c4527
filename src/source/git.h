/* Asks git what has changed in the working tree. */
#pragma once

#include <glib.h>

/* The unified diff from a revision to the working tree. The caller frees it. */
char *tk_git_diff(const char *revision, GError **error);
/* The files that git neither tracks nor ignores, in the whole checkout, as seen from here: those
 * that have been written since a time in microseconds. */
GStrv tk_git_untracked(gint64 since, GError **error);
