/* The variables of machine code: registers, stack slots and globals. Memory counts where its
 * address is the same each time, so the heap, thread-local data and the indexed elements of arrays
 * do not.
 *
 * - Pairs lie within one function. What a variable holds on entry is one more definition, at the
 *   function's first line. A global that another function set is only seen as that.
 * - A pair within one block is left out, since it runs whenever the block does.
 * - Memory behind a pointer or an index, and thread-local data, are no variables. So a write
 *   through a pointer, or by a callee, does not end a definition.
 * - Machine code does not say which arguments a call takes. A call or a return uses a register
 *   if the block that set it never read it; a parameter or a result that is passed straight on
 *   gives no pair.
 * - Every call defines `%rax` and `%xmm0`, even if it returns nothing, and ends the values of
 *   the argument registers, even where gcc knows that the callee keeps them.
 * - No pair crosses an exception or a `longjmp`. With `testkin cc`, none crosses a computed
 *   `goto`. */
#pragma once

#include "backends/native/binary/code.h"

/* Variables are numbered in order of first use, so a function's flow does not depend on where the
 * linker put its globals. Sorts the code's arcs. */
TkFlow tk_variables_flow(const TkCode *code, TkFlowPlace entry);
