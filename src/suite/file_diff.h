/* What a diff does to one file. */
#pragma once

#include <glib.h>

typedef struct {
    guint start; /* how many old lines come before it */
    /* Each starts with a space, - or +, and has no line ending. */
    GPtrArray *lines;
} TkHunk;

typedef struct {
    char *path;         /* the old one, unless the file is new */
    gboolean is_opaque; /* it is new, gone, moved or binary, so hunks do not tell what changed */
    GArray *hunks;      /* of TkHunk, in order */
    /* In place of hunks, for what was found by looking at the file: all its text, or why no more is
     * known than that it has changed. */
    char *text;
    const char *cause;
} TkFileDiff;

/* An empty list that owns its diffs. */
GPtrArray *tk_file_diffs_new(void);
TkFileDiff *tk_file_diffs_add(GPtrArray *diffs, const char *path, gboolean is_opaque);
TkHunk *tk_file_diff_add_hunk(TkFileDiff *diff, guint start);

/* The text after the diff; NULL if it does not fit. Spaces at the end of a line do not count. A
 * hunk may lie elsewhere than it says, if it fits in only one place, which sets `has_moved`. */
char *tk_file_diff_apply(const TkFileDiff *diff, const char *text, gboolean *has_moved);
