/* A temporary folder, through which a command hands over what it recorded. */
#pragma once

#include <glib.h>

/* Its absolute path, which the caller frees. */
char *tk_folder_make(GError **error);
/* `folder` may be NULL for these two. */
void tk_folder_remove(const char *folder);
/* The paths of the files whose names start so, in order. */
GPtrArray *tk_folder_list(const char *folder, const char *prefix);

/* One that goes with its last reference, as from g_atomic_rc_box_acquire(). */
typedef struct {
    char *path;
} TkSharedFolder;

TkSharedFolder *tk_shared_folder_make(GError **error);
void tk_shared_folder_release(TkSharedFolder *folder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TkSharedFolder, tk_shared_folder_release)
