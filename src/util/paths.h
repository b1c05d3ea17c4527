/* Where a path lies. */
#pragma once

#include <glib.h>

/* Strictly below. Both are absolute. */
gboolean tk_path_is_within(const char *path, const char *folder);
/* Whether it is `ending` with folders before it. */
gboolean tk_path_ends_with(const char *path, const char *ending);

/* The top of the git checkout that holds the working folder; NULL if there is none. */
char *tk_path_of_checkout(void);
