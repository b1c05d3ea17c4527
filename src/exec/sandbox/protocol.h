/* What testkin and its program `sandbox` agree on. That program needs only libc, and is small, so
 * that it can start a command hundreds of times a second.
 *
 *     sandbox [OPTION]... -- COMMAND...
 *
 * It runs the command once, and ends as that does. With TK_SANDBOX_SERVE it takes orders on its
 * standard input instead, which is a socket of packets, and answers each with a report. Any packet
 * that comes during a run ends that run. */
#pragma once

#include <stdint.h>

#define TK_SANDBOX_KEEP "--keep"             /* FOLDER: what is written there stays */
#define TK_SANDBOX_THROW_AWAY "--throw-away" /* FOLDER: what is written there is thrown away */
#define TK_SANDBOX_LOOPBACK "--loopback"     /* the command has a loopback of its own */
#define TK_SANDBOX_OFF "--off"               /* it is bounded, but not confined */
/* VARIABLE: it gives the command a path to the descriptor TK_SANDBOX_SHARED. */
#define TK_SANDBOX_SERVE "--serve"

enum {
    TK_SANDBOX_FAILED = 125, /* an exit status; standard error names what is missing */
    TK_SANDBOX_SHARED = 3,
    /* A descriptor of a run's first process, for a folder that shows what the run has written. Each
     * `upperN` in it is the upper layer of the overlay that the link `folderN` points to, and
     * `lowerN` shows what lies beneath. */
    TK_SANDBOX_LAYERS = 100,
    TK_SANDBOX_MOST_FOLDERS = 64,
    TK_SANDBOX_LONGEST_VARIABLE = 64,
};

typedef struct {
    uint64_t most_bytes; /* of memory, for all processes together; 0 to end a run */
    char variable[TK_SANDBOX_LONGEST_VARIABLE]; /* NAME=VALUE for this run alone, or empty */
} TkSandboxOrder;

typedef struct {
    int32_t status;         /* as wait() gives it */
    uint32_t has_hit_bound; /* on memory or processes */
    uint64_t peak_bytes;
} TkSandboxReport;
