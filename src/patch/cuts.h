/* Takes parts out of files as a person would: with their comments, their commas and the blank lines
 * that would be left over. The cuts that remove one test are made together, or not at all. */
#pragma once

#include "patch/file.h"

typedef struct {
    TkPatchFile *file;
    gsize start;
    gsize end;
} TkCut;

typedef struct {
    guint32 number; /* of the current removal, from 1 */
    GArray *made;   /* of TkCut, for it */
} TkCuts;

/* Both start the next removal. */
void tk_cuts_keep(TkCuts *cuts);
void tk_cuts_undo(TkCuts *cuts);

/* A function, a statement or the like. */
void tk_cut_statement(TkCuts *cuts, TkPatchFile *file, TkSpan span);
/* An item of a list. The last one takes the comma before it, if it `takes_comma`. */
void tk_cut_item(TkCuts *cuts, TkPatchFile *file, TkSpan span, gboolean takes_comma);
void tk_cut_line(TkCuts *cuts, TkPatchFile *file, guint number);
void tk_cut_file(TkCuts *cuts, TkPatchFile *file);
