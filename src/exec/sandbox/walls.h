/* The walls of the sandbox. docs/verify.md and docs/explore.md say what a command may do. Where the
 * system refuses one, these end the process with TK_SANDBOX_FAILED. */
#pragma once

#include "exec/sandbox/protocol.h"

#include <stdbool.h>

/* Its lists end in NULL. */
typedef struct {
    const char *kept[TK_SANDBOX_MOST_FOLDERS + 1];
    const char *thrown_away[TK_SANDBOX_MOST_FOLDERS + 1]; /* a folder before those within it */
    bool has_loopback;
} TkWalls;

/* Once: a user and a network of its own, and all files read-only. */
void tk_walls_raise_outer(const TkWalls *walls);
/* For each run, in the first process of new namespaces for mounts, processes and IPC. */
void tk_walls_raise_inner(const TkWalls *walls);

void tk_walls_need(bool is_there, const char *what);
