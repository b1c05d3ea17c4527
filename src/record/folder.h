/* A temporary folder, through which a command hands over what it recorded. */
#pragma once

#include <glib.h>

/* Its absolute path, which the caller frees. */
char *tk_folder_make(GError **error);
/* `folder` may be NULL for these two. */
void tk_folder_remove(const char *folder);
/* The paths of the files whose names start so, in order. */
GPtrArray *tk_folder_list(const char *folder, const char *prefix);
