/* Runs one command in a process group of its own, and collects what it prints. */
#pragma once

#include "suite/test.h"

#include <stdio.h>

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
    const char *recording_path;  /* or NULL */
    double timeout;              /* seconds; 0 for none */
    int interrupt;               /* a descriptor that becomes readable when everything must stop */
    FILE *echo;                  /* see TkJob */
    const TkProcessWatch *watch; /* or NULL */
} TkProcessRequest;

typedef struct {
    TkProcessEnd end;
    int status; /* the exit status, or the signal */
    double seconds;
    GString *output; /* both streams; of very long output, the end */
} TkProcessResult;

/* A timeout or an interrupt kills the whole group. Fails if the command cannot be started. */
gboolean tk_process_run(const TkProcessRequest *request, TkProcessResult *result, GError **error);
void tk_process_result_clear(TkProcessResult *result);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TkProcessResult, tk_process_result_clear)

/* This process's environment with `changes` (see TkLaunch) applied. */
GStrv tk_process_environment(GStrv changes);

/* The standard output of a command that lists tests, which must succeed. */
char *tk_process_ask(const char *const *command, const char *folder, GStrv changes, GError **error);

/* A copy of a command with more words just after the program. */
GStrv tk_words_insert(GStrv command, const char *const *words);
