/* Undoes what a run has written, so that a server of mutants need not start again. This goes into
 * the servers, and so uses the C library alone.
 *
 * The sandbox lets its command see the layers of its overlays, and the upper ones hold all that has
 * been written. A new file is removed, and a changed one is put back. All else needs a new sandbox.
 */
#pragma once

#include <stdbool.h>

/* `orders` is the path that the sandbox gives to its shared descriptor. What is written in one
 * folder stays; that may be empty. It also keeps the files as they are now. */
void tk_scratch_start(const char *orders, const char *exempt_folder);
/* Takes the files as they are now for those that each run starts from. */
void tk_scratch_keep(void);
bool tk_scratch_has_changed(void);
/* False if it cannot. */
bool tk_scratch_undo(void);
