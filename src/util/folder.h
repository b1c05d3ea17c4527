/* Temporary folders, through which a command hands over what it recorded. */
#pragma once

#include <glib.h>

/* It goes, with all that it holds, when its last reference does. */
typedef struct {
    char *path; /* absolute */
} TkFolder;

TkFolder *tk_folder_new(GError **error);
TkFolder *tk_folder_ref(TkFolder *folder);
void tk_folder_unref(TkFolder *folder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TkFolder, tk_folder_unref)

/* The paths of the files in any folder whose names start so, in order. */
GPtrArray *tk_folder_list(const char *path, const char *prefix);
