#include "backends/native/instrument/probes.h"

#include "backends/native/instrument/liveness.h"
#include "backends/native/instrument/value_probes.h"
#include "backends/native/wire/recording.h"

#include <stddef.h>
#include <string.h>

struct TkProbes {
    TkEmitter emitter;
    const TkGraph *graph;
    const TkGauges *gauges;
    gboolean is_light;
    /* For each block. */
    gboolean *needs_flags;
    gboolean *needs_r11;
    gboolean *ends_with_counter_set;
    guint *loops; /* 1 + the one that it heads; or 0 */

    gboolean holds_counter_set; /* in %r11, at the line being written */
    guint comparisons_used;
};

/* Changes the flags. */
static void load_counter_set(TkProbes *probes, const char *runtime_entry) {
    tk_emit(&probes->emitter, "movq " TK_WIRE_MIRROR "@gottpoff(%%rip), %%r11");
    tk_emit(&probes->emitter, "movq %%fs:(%%r11), %%r11");
    tk_emit(&probes->emitter, "addq .Ltestkin_slot_%u@GOTPCREL(%%rip), %%r11",
            probes->emitter.function_number);
    tk_emit(&probes->emitter, "movq (%%r11), %%r11");
    tk_emit(&probes->emitter, "testq %%r11, %%r11");
    guint onward = tk_emit_begin_detour(&probes->emitter, "jz");
    tk_emit(&probes->emitter, "leaq .Ltestkin_description_%u(%%rip), %%r11",
            probes->emitter.function_number);
    tk_emit(&probes->emitter, "call %s", runtime_entry);
    tk_emit_end_detour(&probes->emitter, onward);
}

/* The overflow flag goes to %al and the others to %ah, which is far quicker than pushf. */
static void load_counter_set_keeping_flags(TkProbes *probes, const char *runtime_entry) {
    tk_emit(&probes->emitter, "movq %%rax, " TK_FIRST_SPARE);
    tk_emit(&probes->emitter, "lahf");
    tk_emit(&probes->emitter, "seto %%al");
    load_counter_set(probes, runtime_entry);
    tk_emit(&probes->emitter, "addb $127, %%al");
    tk_emit(&probes->emitter, "sahf");
    tk_emit(&probes->emitter, "movq " TK_FIRST_SPARE ", %%rax");
}

static void take_step(TkProbes *probes) {
    tk_emit(&probes->emitter, "movq %%r10, " TK_FIRST_SPARE);
    tk_emit(&probes->emitter, "movq %zu(%%r11), %%r10", offsetof(TkWireCounterSet, steps_left));
    tk_emit(&probes->emitter, "decq (%%r10)");
    tk_emit(&probes->emitter, "movq " TK_FIRST_SPARE ", %%r10");
    guint onward = tk_emit_begin_detour(&probes->emitter, "js");
    tk_emit(&probes->emitter, "call __testkin_cut");
    tk_emit_end_detour(&probes->emitter, onward);
}

static void count(TkProbes *probes, guint edge_index, gboolean keeps_flags) {
    gsize offset = sizeof(TkWireCounterSet) + edge_index * sizeof(guint64);
    if (!keeps_flags) {
        tk_emit(&probes->emitter, "incq %zu(%%r11)", offset);
        return;
    }
    tk_emit(&probes->emitter, "movq %%r10, " TK_FIRST_SPARE);
    tk_emit(&probes->emitter, "movq %zu(%%r11), %%r10", offset);
    tk_emit(&probes->emitter, "leaq 1(%%r10), %%r10");
    tk_emit(&probes->emitter, "movq %%r10, %zu(%%r11)", offset);
    tk_emit(&probes->emitter, "movq " TK_FIRST_SPARE ", %%r10");
}

static gboolean arrives_with_counter_set(const TkProbes *probes, const TkEdge *edge) {
    if (edge->kind != TK_EDGE_SWITCH)
        return tk_edge_is_direct(edge) && probes->ends_with_counter_set[edge->from];
    const GArray *jumps = probes->graph->indirect_jumps;
    for (guint index = 0; index < jumps->len; index++) {
        const TkIndirectJump *jump = &g_array_index(jumps, TkIndirectJump, index);
        if (tk_jump_may_take(jump, edge) && !probes->ends_with_counter_set[jump->block])
            return FALSE;
    }
    return TRUE;
}

static gsize gauge_offset(const TkProbes *probes, guint gauge) {
    return tk_wire_gauges_offset(probes->graph->edges->len, probes->graph->comparisons->len) +
           gauge * sizeof(TkWireGauge);
}

static void probe_loop_entry(TkProbes *probes, guint edge_index, guint number) {
    const GArray *back_edges = g_array_index(probes->gauges->loops, TkLoop, number).back_edges;
    for (guint index = 0; index < back_edges->len; index++) {
        if (g_array_index(back_edges, guint, index) == edge_index)
            return;
    }
    tk_values_mark_turns(&probes->emitter,
                         gauge_offset(probes, probes->gauges->results->len + number), back_edges);
}

/* Leaves the counter set in %r11 unless the target block needs the program's own value there. */
void tk_probes_edge(TkProbes *probes, guint edge_index) {
    const TkEdge *edge = tk_graph_edge(probes->graph, edge_index);
    gboolean keeps_flags = probes->needs_flags[edge->to];
    gboolean borrows = probes->needs_r11[edge->to];
    const char *entry = edge->kind == TK_EDGE_ENTRY ? "__testkin_enter" : "__testkin_resume";

    if (borrows)
        tk_emit(&probes->emitter, "movq %%r11, " TK_R11_SPARE);
    if (!arrives_with_counter_set(probes, edge))
        (keeps_flags ? load_counter_set_keeping_flags : load_counter_set)(probes, entry);
    /* Every loop has an edge that leads backwards or comes from an unknown place. */
    if (edge->from >= edge->to && !keeps_flags && !probes->is_light)
        take_step(probes);
    count(probes, edge_index, keeps_flags);
    if (probes->loops[edge->to] && !probes->is_light)
        probe_loop_entry(probes, edge_index, probes->loops[edge->to] - 1);
    if (borrows)
        tk_emit(&probes->emitter, "movq " TK_R11_SPARE ", %%r11");
}

/* Where the flags are dead. */
static void hold_counter_set(TkProbes *probes) {
    if (probes->holds_counter_set)
        return;
    tk_emit(&probes->emitter, "movq %%r11, " TK_R11_SPARE);
    load_counter_set(probes, "__testkin_resume");
}

static void return_r11(TkProbes *probes) {
    if (!probes->holds_counter_set)
        tk_emit(&probes->emitter, "movq " TK_R11_SPARE ", %%r11");
}

/* Goes just before the comparing instruction. */
static void probe_comparison(TkProbes *probes, const TkComparison *comparison) {
    gsize site = tk_wire_comparisons_offset(probes->graph->edges->len) +
                 probes->comparisons_used++ * sizeof(TkWireComparison);
    tk_values_load_operands(&probes->emitter, comparison);
    hold_counter_set(probes);
    tk_values_mark_comparison(&probes->emitter, site, comparison);
    return_r11(probes);
}

void tk_probes_result(TkProbes *probes, const TkLine *line, guint result) {
    hold_counter_set(probes);
    tk_values_mark_result(&probes->emitter, gauge_offset(probes, result),
                          tk_x86_result_bytes(line));
    return_r11(probes);
}

/* After an ordinary call, %r11 and the flags are free. __morestack returns past the `ret` that
 * must follow its call, so nothing may come between them. */
static gboolean reloads_after(const TkLine *line) {
    return tk_x86_transfer(line) == TK_TRANSFER_CALL && !tk_x86_is_preserving_call(line) &&
           !strstr(line->operands, "__morestack");
}

static gboolean holds_counter_set_after(const TkLine *line, gboolean held_before) {
    return reloads_after(line) || (held_before && tk_x86_r11_use(line) == TK_USE_NONE);
}

/* No edge is known to the block that __morestack resumes at, so no probe comes before it. */
static gboolean starts_with_counter_set(const TkProbes *probes, guint block) {
    return !probes->needs_r11[block] && tk_graph_block(probes->graph, block)->first_in != TK_NONE;
}

void tk_probes_start_block(TkProbes *probes, guint block) {
    probes->holds_counter_set = starts_with_counter_set(probes, block);
}

guint tk_probes_before(TkProbes *probes, const TkLine *line) {
    g_auto(TkComparison) comparison = {0};
    if (probes->is_light || !tk_x86_comparison(line, &comparison))
        return 0;
    probe_comparison(probes, &comparison);
    return probes->comparisons_used;
}

void tk_probes_after(TkProbes *probes, const TkLine *line) {
    if (reloads_after(line))
        load_counter_set(probes, "__testkin_resume");
    probes->holds_counter_set = holds_counter_set_after(line, probes->holds_counter_set);
}

TkProbes *tk_probes_new(GString *output, const TkGraph *graph, const TkGauges *gauges, guint number,
                        gboolean is_light) {
    TkProbes *probes = g_new(TkProbes, 1);
    *probes = (TkProbes){.emitter = {output, number},
                         .graph = graph,
                         .gauges = gauges,
                         .is_light = is_light,
                         .needs_flags = tk_liveness(graph, tk_x86_flags_use),
                         .needs_r11 = tk_liveness(graph, tk_x86_r11_use),
                         .ends_with_counter_set = g_new(gboolean, graph->blocks->len),
                         .loops = g_new0(guint, graph->blocks->len)};
    for (guint index = 0; index < gauges->loops->len; index++)
        probes->loops[g_array_index(gauges->loops, TkLoop, index).header] = index + 1;
    for (guint index = 0; index < graph->blocks->len; index++) {
        const TkBlock *block = tk_graph_block(graph, index);
        gboolean holds = starts_with_counter_set(probes, index);
        for (guint line = block->first; line <= block->last; line++)
            holds = holds_counter_set_after(tk_assembly_line(graph->assembly, line), holds);
        probes->ends_with_counter_set[index] = holds;
    }
    return probes;
}

void tk_probes_free(TkProbes *probes) {
    g_free(probes->needs_flags);
    g_free(probes->needs_r11);
    g_free(probes->ends_with_counter_set);
    g_free(probes->loops);
    g_free(probes);
}
