/* Writes a function's description (backends/native/wire/description.h) and its slot, as assembly.
 */
#pragma once

#include "backends/native/instrument/graph.h"

/* Defines .Ltestkin_description_NUMBER and .Ltestkin_slot_NUMBER. The function's own section must
 * be the current one. `flags` are those that hold for its whole file, and `runs` holds
 * TkInstructionRun rows. */
void tk_describe(GString *output, const TkGraph *graph, guint number, guint flags,
                 const GArray *runs);
