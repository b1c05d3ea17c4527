/* Asks git what has changed in the working tree. */
#pragma once

#include <glib.h>

/* The unified diff from a revision to the working tree. The caller frees it. */
char *tk_git_diff(const char *revision, GError **error);

/* The top of the checkout that holds a folder, which is NULL for the working folder. */
char *tk_git_top(const char *folder, GError **error);
/* NULL before the first commit. */
char *tk_git_head(const char *folder);
/* These give paths from the top. Files that git ignores are in none. */
GStrv tk_git_changed_files(const char *top, const char *revision, GError **error);
GStrv tk_git_untracked_files(const char *top, GError **error);
GStrv tk_git_files(const char *top, GError **error);
