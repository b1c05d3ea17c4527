/* Unified diffs, as git, `diff -u` and `svn diff` write them. */
#pragma once

#include "suite/file_diff.h"

enum {
    TK_LARGEST_DIFF_MIB = 256
};

/* A list of TkFileDiff, which is empty only for blank text. `name` is for messages. */
GPtrArray *tk_diff_parse(const char *name, const char *data, gsize size, GError **error);

/* A path as git or diff spells it, without its quotes or the time that follows it. The caller frees
 * it. */
char *tk_diff_read_path(const char *text);
