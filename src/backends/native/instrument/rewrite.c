/* Each edge is counted where that costs least: a jump or a fall-through on its way out, a branch
 * or a switch in a stub just before its target. The code around a block becomes
 *
 *         (count the fall-through; jump to body)
 *     the compiler's labels:
 *         (count an arrival; jump to body)
 *     a stub for each branch or switch:
 *         (count it; jump to body)
 *     body:
 *
 * without the jumps that would lead to the next line. All of it lies within the unwinding and
 * exception ranges that the compiler wrote. */
#include "backends/native/instrument/rewrite.h"

#include "backends/native/instrument/data_hash.h"
#include "backends/native/instrument/describe.h"
#include "backends/native/instrument/probes.h"
#include "backends/native/instrument/roster.h"
#include "backends/native/instrument/runs.h"
#include "backends/native/wire/recording.h"

#include <string.h>

typedef struct {
    const TkAssembly *assembly;
    GString *output;
    GHashTable *redirected; /* line -> its new text */
    guint flags;
    GHashTable *data_hashes;
    GHashTable *source_hashes;
    const char *roster; /* or NULL */
    guint64 largest_counter_set;
    /* Of the function being written. */
    const TkGraph *graph;
    GHashTable *results; /* line -> 1 + its position among those of the gauges */
    TkProbes *probes;
    guint number;
    TkRuns runs;
} Rewriter;

static const char *text_of(const Rewriter *rewriter, guint index) {
    const char *text = g_hash_table_lookup(rewriter->redirected, GUINT_TO_POINTER(index));
    return text ? text : tk_assembly_line(rewriter->assembly, index)->text;
}

static void write_line(Rewriter *rewriter, guint index) {
    g_string_append(rewriter->output, text_of(rewriter, index));
    g_string_append_c(rewriter->output, '\n');
}

static void redirect_lines(Rewriter *rewriter, const TkGraph *graph) {
    GHashTableIter iterator;
    gpointer index = NULL;
    gpointer edge_index = NULL;
    g_hash_table_iter_init(&iterator, graph->line_edge);
    while (g_hash_table_iter_next(&iterator, &index, &edge_index)) {
        const TkLine *line = tk_assembly_line(rewriter->assembly, GPOINTER_TO_UINT(index));
        const TkEdge *edge = tk_graph_edge(graph, GPOINTER_TO_UINT(edge_index));
        gboolean is_counted = edge->kind == TK_EDGE_JUMP;
        /* A table's entry may go on with "-table". */
        const char *rest = line->operands + strcspn(line->operands, "-");
        g_hash_table_insert(rewriter->redirected, index,
                            g_strdup_printf("\t%s .Ltestkin_%s_%u_%u%s", line->word,
                                            is_counted ? "body" : "stub", rewriter->number,
                                            is_counted ? edge->to : GPOINTER_TO_UINT(edge_index),
                                            rest));
    }
}

static gboolean has_stub(const TkEdge *edge) {
    return edge->kind == TK_EDGE_BRANCH || edge->kind == TK_EDGE_SWITCH;
}

/* The edges that are counted between a block's labels and its body. The last one needs no jump,
 * and it is the one from furthest down: the back edge, if this is a loop. */
static GArray *edges_counted_at(const TkGraph *graph, const TkBlock *block) {
    GArray *edges = g_array_new(FALSE, FALSE, sizeof(guint));
    guint arrival = TK_NONE;
    for (guint index = block->first_in; index != TK_NONE;
         index = tk_graph_edge(graph, index)->next_in) {
        if (has_stub(tk_graph_edge(graph, index)))
            g_array_prepend_val(edges, index);
        else if (tk_graph_edge(graph, index)->kind == TK_EDGE_ARRIVAL)
            arrival = index;
    }
    if (arrival != TK_NONE)
        g_array_prepend_val(edges, arrival);
    return edges;
}

static void jump_to_body(Rewriter *rewriter, guint block) {
    g_string_append_printf(rewriter->output, "\tjmp .Ltestkin_body_%u_%u\n", rewriter->number,
                           block);
}

static void write_ways_in(Rewriter *rewriter, guint block_index) {
    TkProbes *probes = rewriter->probes;
    const TkBlock *block = tk_graph_block(rewriter->graph, block_index);
    g_autoptr(GArray) counted_here = edges_counted_at(rewriter->graph, block);
    for (guint index = block->first_in; index != TK_NONE;
         index = tk_graph_edge(rewriter->graph, index)->next_in) {
        TkEdgeKind kind = tk_graph_edge(rewriter->graph, index)->kind;
        if (kind != TK_EDGE_FALL && kind != TK_EDGE_ENTRY)
            continue;
        tk_probes_edge(probes, index);
        if (counted_here->len > 0)
            jump_to_body(rewriter, block_index);
    }
    for (guint line = block->head; line < block->first; line++)
        write_line(rewriter, line);
    for (guint position = 0; position < counted_here->len; position++) {
        guint edge = g_array_index(counted_here, guint, position);
        g_string_append_printf(rewriter->output, ".Ltestkin_stub_%u_%u:\n", rewriter->number, edge);
        tk_probes_edge(probes, edge);
        if (position + 1 < counted_here->len)
            jump_to_body(rewriter, block_index);
    }
    g_string_append_printf(rewriter->output, ".Ltestkin_body_%u_%u:\n", rewriter->number,
                           block_index);
}

static void write_own_line(Rewriter *rewriter, guint index, guint block) {
    const TkLine *line = tk_assembly_line(rewriter->assembly, index);
    TkRuns *runs = &rewriter->runs;
    guint comparison = tk_probes_before(rewriter->probes, line);
    tk_roster_write_call(rewriter->output, line, rewriter->roster != NULL);
    tk_runs_write(runs, line, text_of(rewriter, index), block);
    if (comparison)
        tk_runs_latest(runs)->comparison = comparison;
    gboolean is_call = tk_x86_transfer(line) == TK_TRANSFER_CALL;
    guint result =
        GPOINTER_TO_UINT(g_hash_table_lookup(rewriter->results, GUINT_TO_POINTER(index)));
    if (is_call || result) {
        tk_runs_latest(runs)->callee = is_call ? line->operands : NULL;
        tk_runs_latest(runs)->gives_result = result > 0;
        tk_runs_close(runs);
    }
    tk_probes_after(rewriter->probes, line);
    if (result && (rewriter->flags & TK_WIRE_FULL))
        tk_probes_result(rewriter->probes, line, result - 1);
}

static void write_body(Rewriter *rewriter, guint block_index) {
    const TkBlock *block = tk_graph_block(rewriter->graph, block_index);
    tk_probes_start_block(rewriter->probes, block_index);
    for (guint index = block->first; index <= block->last; index++) {
        const TkLine *line = tk_assembly_line(rewriter->assembly, index);
        gpointer edge = NULL;
        if (tk_x86_transfer(line) == TK_TRANSFER_JUMP &&
            g_hash_table_lookup_extended(rewriter->graph->line_edge, GUINT_TO_POINTER(index), NULL,
                                         &edge))
            tk_probes_edge(rewriter->probes, GPOINTER_TO_UINT(edge));
        write_own_line(rewriter, index, block_index);
    }
    tk_runs_close(&rewriter->runs);
}

/* Returns the first line that it has not written. */
static guint write_function(Rewriter *rewriter, const TkGraph *graph) {
    g_auto(TkGauges) gauges = tk_gauges_find(graph);
    g_autoptr(GHashTable) results = g_hash_table_new(NULL, NULL);
    for (guint index = 0; index < gauges.results->len; index++)
        g_hash_table_insert(results,
                            GUINT_TO_POINTER(g_array_index(gauges.results, TkResult, index).line),
                            GUINT_TO_POINTER(index + 1));
    rewriter->results = results;
    g_autoptr(TkProbes) probes = tk_probes_new(rewriter->output, graph, &gauges, ++rewriter->number,
                                               !(rewriter->flags & TK_WIRE_FULL));
    rewriter->graph = graph;
    rewriter->probes = probes;
    g_autoptr(GArray) runs = g_array_new(FALSE, FALSE, sizeof(TkInstructionRun));
    rewriter->runs = (TkRuns){rewriter->output, rewriter->number, runs};
    redirect_lines(rewriter, graph);

    gssize start = (gssize)rewriter->output->len;
    guint next = graph->function->first;
    for (guint index = 0; index < graph->blocks->len; index++) {
        const TkBlock *block = tk_graph_block(graph, index);
        while (next < block->head)
            write_line(rewriter, next++);
        write_ways_in(rewriter, index);
        write_body(rewriter, index);
        next = block->last + 1;
    }
    g_autoptr(GString) description = g_string_new(NULL);
    tk_describe(description, &(TkDescribed){graph, &gauges, runs, rewriter->number, rewriter->flags,
                                            tk_data_hash(graph, rewriter->data_hashes),
                                            rewriter->source_hashes});
    g_string_insert(rewriter->output, start, description->str);

    TkWireDescription sizes = {.counters = graph->edges->len,
                               .comparisons = graph->comparisons->len,
                               .results = gauges.results->len,
                               .loops = gauges.loops->len,
                               .flags = TK_WIRE_FULL};
    rewriter->largest_counter_set =
        MAX(rewriter->largest_counter_set, tk_wire_counter_set_size(&sizes));
    return next;
}

GString *tk_rewrite(const char *text, gsize size, guint flags, GError **error) {
    g_autoptr(TkAssembly) assembly = tk_assembly_parse(text, size, error);
    if (!assembly)
        return NULL;
    g_autoptr(GString) output = g_string_sized_new(2 * size);
    g_autoptr(GHashTable) redirected = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GHashTable) data_hashes = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GHashTable) source_hashes = g_hash_table_new(NULL, NULL);
    g_autofree char *roster = tk_roster_of_unity(assembly);
    Rewriter rewriter = {assembly, output, redirected, flags, data_hashes, source_hashes, roster};

    guint next = 0;
    for (guint index = 0; index < assembly->functions->len; index++) {
        const TkAssemblyFunction *function =
            &g_array_index(assembly->functions, TkAssemblyFunction, index);
        g_autoptr(TkGraph) graph = tk_graph_new(assembly, function);
        while (next < function->first)
            write_line(&rewriter, next++);
        if (graph->blocks->len > 0)
            next = write_function(&rewriter, graph);
    }
    if (rewriter.largest_counter_set == 0)
        return NULL;
    while (next < assembly->lines->len)
        write_line(&rewriter, next++);

    g_string_append(output, roster ? roster : "");
    /* Of several common symbols with one name, the linker keeps the largest. */
    g_string_append_printf(output,
                           "\t.comm __testkin_scratch, %" G_GUINT64_FORMAT ", %d\n"
                           "\t.hidden __testkin_scratch\n",
                           rewriter.largest_counter_set, TK_WIRE_ALIGNMENT);
    return g_steal_pointer(&output);
}
