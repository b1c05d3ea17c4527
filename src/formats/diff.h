/* Unified diffs, as git, `diff -u` and `svn diff` write them. */
#pragma once

#include "suite/file_diff.h"

enum {
    TK_LARGEST_DIFF_MIB = 256
};

/* A list of TkFileDiff, which is empty only for blank text. `name` is for messages. */
GPtrArray *tk_diff_parse(const char *name, const char *data, gsize size, GError **error);
