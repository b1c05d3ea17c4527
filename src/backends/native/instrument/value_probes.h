/* The instructions that mark values and their kinds in the counter set, which is in %r11. They keep
 * every register but the flags. A `site` is the offset of a TkWireComparison or a TkWireGauge. */
#pragma once

#include "backends/native/instrument/emitter.h"
#include "backends/native/instrument/x86.h"

/* The first comes while %r11 may still hold an operand. */
void tk_values_load_operands(TkEmitter *emitter, const TkComparison *comparison);
void tk_values_mark_comparison(TkEmitter *emitter, gsize site, const TkComparison *comparison);

/* For an integer of so many bytes in %rax. */
void tk_values_mark_result(TkEmitter *emitter, gsize site, guint bytes);
/* On the way into a loop. `back_edges` holds the guint numbers of their counters. */
void tk_values_mark_turns(TkEmitter *emitter, gsize site, const GArray *back_edges);
