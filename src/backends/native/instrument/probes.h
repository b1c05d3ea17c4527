/* The instructions that count.
 *
 * A function keeps the address of its counter set (backends/native/wire/recording.h) in %r11,
 * loading it on entry and after each call, so that counting an edge is one instruction. gcc is told
 * to leave %r11 alone. Where clang or an `asm` statement uses it, probes borrow it instead.
 * Programs are compiled not to use the red zone, so probes can park registers there without moving
 * the stack pointer. */
#pragma once

#include "backends/native/instrument/gauges.h"
#include "backends/native/instrument/x86.h"

typedef struct TkProbes TkProbes;

/* Probes for one function, whose `number` is unique in its file. */
TkProbes *tk_probes_new(GString *output, const TkGraph *graph, const TkGauges *gauges, guint number,
                        gboolean is_light);
void tk_probes_free(TkProbes *probes);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TkProbes, tk_probes_free)

void tk_probes_edge(TkProbes *probes, guint edge_index);

/* Within a block: start it, then surround each of its lines with the other two. */
void tk_probes_start_block(TkProbes *probes, guint block);
/* Returns 1 + the number of the comparison, if it has probed one; else 0. */
guint tk_probes_before(TkProbes *probes, const TkLine *line);
void tk_probes_after(TkProbes *probes, const TkLine *line);
/* After the line of one of the gauges' results. */
void tk_probes_result(TkProbes *probes, const TkLine *line, guint result);
