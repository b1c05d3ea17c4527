/* Bounds the memory and the number of a run's processes by looking at them. A limit of the kernel's
 * would count reserved addresses, of which sanitizers and JVMs take terabytes. */
#pragma once

#include "exec/sandbox/protocol.h"

#include <stdbool.h>

/* Kills the largest process if all together have too much memory, and all if they are too many.
 * Unless it `sees_only_own`, the run's processes are those of its session. */
void tk_watchdog_look(uint64_t most_bytes, bool sees_only_own, TkSandboxReport *report);
