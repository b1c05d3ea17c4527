/* The files that a command line names, one by one or by their folders. */
#pragma once

#include <glib.h>

typedef struct {
    char *path;
    /* For a test that has no other: the path below the folder that was given, or else the file's
     * own name, without its endings. Where all files have one name, their folders stand in. */
    char *name;
} TkInputFile;

/* TkInputFile rows, without repeats. Of a folder's files, at any depth, it takes those with one of
 * the `endings`, which may be followed by that of a compressed file. A `*` in one is anything. */
GArray *tk_input_files(const char *const *paths, const char *const *endings, GError **error);
