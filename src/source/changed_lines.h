/* The lines that a change has added or rewritten, by their numbers after it. */
#pragma once

#include "suite/file_diff.h"
#include "suite/sites.h"

typedef struct TkChangedLines TkChangedLines;

/* From TkFileDiff rows. */
TkChangedLines *tk_changed_lines_new(const GPtrArray *diffs);
void tk_changed_lines_free(TkChangedLines *lines);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TkChangedLines, tk_changed_lines_free)

gboolean tk_changed_lines_have(const TkChangedLines *lines, TkPlace place);
