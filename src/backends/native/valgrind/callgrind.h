/* Runs one command under Valgrind's callgrind, with all the processes that it starts.
 *
 * Dumps are read and deleted as they appear. That bounds the disk that a long test takes, and saves
 * a process's dumps from the program that it execs, which numbers its own from 1 again. */
#pragma once

#include "backends/native/valgrind/callgrind_trace.h"
#include "util/process.h"

typedef struct TkCallgrind TkCallgrind;

/* Fails if Valgrind is not installed. `scope` must outlive the result. */
TkCallgrind *tk_callgrind_new(const TkScope *scope, gboolean cuts_slices, GError **error);
void tk_callgrind_free(TkCallgrind *callgrind);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TkCallgrind, tk_callgrind_free)

/* Puts a command under Valgrind. Its process must run with the watch that is returned. */
TkProcessWatch tk_callgrind_attach(TkCallgrind *callgrind, TkLaunch *launch);
/* Once that has ended. */
void tk_callgrind_finish(TkCallgrind *callgrind);
TkTrace *tk_callgrind_trace(TkCallgrind *callgrind);

/* Why the trace is incomplete; NULL if it is not. */
const char *tk_callgrind_gap(const TkCallgrind *callgrind);
/* Whether a process that the command started is still running. It needs its folder of dumps, which
 * lasts until `callgrind` is freed. */
gboolean tk_callgrind_is_outlived(TkCallgrind *callgrind);
/* What Valgrind itself had to say. The caller frees it. */
char *tk_callgrind_log(const TkCallgrind *callgrind);
