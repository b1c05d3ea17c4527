/* The variables of machine code: registers, stack slots and globals. Memory counts where its
 * address is the same each time, so the heap, thread-local data and the indexed elements of arrays
 * do not. */
#pragma once

#include "backends/native/binary/code.h"

/* Variables are numbered in order of first use, so a function's flow does not depend on where the
 * linker put its globals. Sorts the code's arcs. */
TkFlow tk_variables_flow(const TkCode *code, TkFlowPlace entry);
