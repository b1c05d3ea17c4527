/* The one place where processes are started. None outlives testkin. */
#pragma once

#include "util/launch.h"

#include <stdio.h>

/* Most callers run a command to its end. */

typedef enum {
    TK_PROCESS_EXITED,
    TK_PROCESS_SIGNALLED,
    TK_PROCESS_TIMED_OUT,
    TK_PROCESS_INTERRUPTED,
} TkProcessEnd;

/* `read` is called whenever the descriptor is readable. */
typedef struct {
    int descriptor;
    gboolean (*read)(gpointer data);
    gpointer data;
} TkProcessWatch;

typedef struct {
    const TkLaunch *launch;
    double timeout;       /* seconds; 0 for none */
    FILE *echo;           /* if set, its output is also copied here */
    gboolean reads_input; /* testkin's own, unless that is a terminal */
    gboolean is_question; /* its output is an answer: kept whole, and apart from its errors */
    TkProcessWatch watch; /* if it has a function */
    guint64 mark;         /* see TkProcessSetup */
} TkProcessRequest;

typedef struct {
    TkProcessEnd end;
    int status; /* the exit status, or the signal */
    double seconds;
    GString *output; /* both streams, and of very long output only the end; or an answer */
    GString *errors; /* beside an answer */
} TkProcessResult;

/* A timeout or an interrupt kills all that the command has started, and is an end like any other.
 * Fails with TK_ERROR_NOT_STARTED. */
gboolean tk_process_run(const TkProcessRequest *request, TkProcessResult *result, GError **error);
void tk_process_result_clear(TkProcessResult *result);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TkProcessResult, tk_process_result_clear)

static inline gboolean tk_process_has_succeeded(const TkProcessResult *result) {
    return result->end == TK_PROCESS_EXITED && result->status == 0;
}

/* Runs a question that must succeed. It also fails with TK_ERROR_INTERRUPTED and with
 * TK_ERROR_COMMAND_FAILED. Either way, `result` holds all that the command printed. */
gboolean tk_process_ask(const TkLaunch *launch, TkProcessResult *result, GError **error);

/* The others keep a process at hand, and talk to it. */

enum {
    TK_NO_STREAM = -1 /* stands for /dev/null */
};

typedef struct {
    const TkLaunch *launch;
    int input;
    int output;
    int errors;
    int extra; /* one more descriptor, which the child gets as `extra_number` if that is above 0 */
    int extra_number;
    /* Signals from the terminal then reach it and its children, but tk_process_end() only it. */
    gboolean shares_group;
    guint64 mark; /* unless 0, its RLIMIT_LOCKS, which all its descendants inherit */
} TkProcessSetup;

gboolean tk_process_start(const TkProcessSetup *setup, GPid *process, GError **error);
/* Kills it and its group, and returns its wait status. */
int tk_process_end(GPid process);
