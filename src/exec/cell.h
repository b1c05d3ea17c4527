/* A sandbox that runs one command again and again. Each run starts from the files as they are
 * outside, and nothing of it is left for the next. A cell lasts no longer than its thread. */
#pragma once

#include "exec/sandbox.h"
#include "util/process.h"

typedef struct TkCell TkCell;

/* `variable` gives the command a path by which it can open the file that `shared` refers to. */
TkCell *tk_cell_new(const TkSandbox *sandbox, const TkLaunch *launch, int shared,
                    const char *variable, GError **error);
void tk_cell_free(TkCell *cell);

/* Of the pipe that takes the command's output. */
guint64 tk_cell_output_inode(const TkCell *cell);

/* `variable` is NAME=VALUE for this run alone, or NULL. */
void tk_cell_start(TkCell *cell, guint64 most_bytes, const char *variable);
/* Returns whether the run has ended. It waits at most so long, and less after an interrupt. */
gboolean tk_cell_wait(TkCell *cell, double seconds);
/* Waits likewise for a line of output that starts with `prefix`, and returns the rest of it, which
 * the caller frees. The output up to there is forgotten. Returns NULL if none has come. */
char *tk_cell_take_line(TkCell *cell, const char *prefix, double seconds);
/* Ends a run that is still going, as timed out. Fails after an interrupt, or with
 * TK_ERROR_NOT_STARTED if the sandbox itself has gone. */
gboolean tk_cell_finish(TkCell *cell, GError **error);

typedef struct {
    TkProcessResult process; /* with the output so far, while it runs */
    gboolean has_hit_bound;  /* on memory or processes */
    guint64 peak_bytes;
} TkCellRun;

/* The latest. */
const TkCellRun *tk_cell_run(const TkCell *cell);
