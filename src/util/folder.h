/* Temporary folders, through which a command hands over what it recorded. */
#pragma once

#include <glib.h>

/* It goes, with all that it holds, when it is freed. */
typedef struct {
    char *path; /* absolute */
    int lock;   /* tells other processes that it is in use */
} TkFolder;

TkFolder *tk_folder_new(GError **error);
void tk_folder_free(TkFolder *folder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TkFolder, tk_folder_free)

/* Removes those that a testkin of this user has left, as when it was killed. */
void tk_folders_sweep(void);

/* The paths of the files in any folder whose names start so, in order. */
GPtrArray *tk_folder_list(const char *path, const char *prefix);
