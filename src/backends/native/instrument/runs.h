/* Labels the runs of the compiler's own instructions between the probes, so that the analysis of
 * the linked program can tell the two apart (TkWireRun). */
#pragma once

#include "backends/native/instrument/assembly.h"

/* Take the number of the function, and that of the run. */
#define TK_RUN_START ".Ltestkin_run_%u_%u"
#define TK_RUN_END ".Ltestkin_ran_%u_%u"

typedef struct {
    guint block;
    TkAssemblyPlace place;
    /* See TkWireRun. */
    guint comparison;
    const char *callee;
    gboolean gives_result;
} TkInstructionRun;

typedef struct {
    GString *output;
    guint function_number;
    GArray *runs; /* of TkInstructionRun */
    gboolean is_open;
    gboolean is_in_inline;
    gsize written; /* where the open run ends so far */
} TkRuns;

/* Writes `text` for a line of a block. Whatever else reached the output since the last one is
 * taken for a probe. */
void tk_runs_write(TkRuns *runs, const TkLine *line, const char *text, guint block);
/* The one that took the latest instruction. */
static inline TkInstructionRun *tk_runs_latest(const TkRuns *runs) {
    return &g_array_index(runs->runs, TkInstructionRun, runs->runs->len - 1);
}

/* Call it after each block, and after an instruction that must be the last of its run. */
void tk_runs_close(TkRuns *runs);
