/* Puts a process back as it was, in a tenth of the time that a fork of Python takes.
 *
 * A run that makes no system call can only have changed memory. So all memory is write-protected,
 * each page is copied before its first change, and a rewind copies those pages back. The kernel
 * hands each system call to a signal handler. That makes the few which leave no trace, such as
 * reading a file; at any other the run is given up, and the caller makes it in a child instead.
 *
 * This needs x86-64 and Linux 5.11. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Zeroed memory in a mapping of its own; or NULL. */
void *tk_rewind_map_apart(size_t size);

/* It must be called on another stack than the main one, which is kept from `lowest_frame` up. The
 * mapping that holds `exempt` is never rewound. `give_up` must not return. */
bool tk_rewind_snapshot(char *lowest_frame, const void *exempt, void (*give_up)(void));
/* Whether system calls are the run's, and not the caller's own. */
void tk_rewind_watch(bool is_on);
void tk_rewind(void);
/* From now on it runs as any process does. */
void tk_rewind_release(void);
