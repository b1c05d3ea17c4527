/* Where a path lies. */
#pragma once

#include <glib.h>

/* Strictly below. Both are absolute. */
gboolean tk_path_is_within(const char *path, const char *folder);

/* The top of the git checkout that holds the working folder; NULL if there is none. */
char *tk_path_of_checkout(void);
