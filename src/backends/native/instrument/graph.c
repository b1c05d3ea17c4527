#include "backends/native/instrument/graph.h"

#include "backends/native/instrument/references.h"
#include "backends/native/instrument/x86.h"
#include "util/strings.h"

#include <string.h>

typedef struct {
    guint first; /* entries */
    guint end;
    guint mention; /* the first instruction that names it */
} SwitchTable;

static const TkLine *line_at(const TkGraph *graph, guint index) {
    return tk_assembly_line(graph->assembly, index);
}

guint tk_graph_block_at(const TkGraph *graph, const char *label) {
    gpointer block = NULL;
    if (!label || !g_hash_table_lookup_extended(graph->label_block, label, NULL, &block))
        return TK_NONE;
    return GPOINTER_TO_UINT(block);
}

static void note_switch_tables(const TkGraph *graph, guint index, GArray *tables,
                               GHashTable *targets) {
    const char *cursor = line_at(graph, index)->operands;
    for (char *symbol = NULL; (symbol = tk_assembly_next_symbol(&cursor));) {
        SwitchTable table = {.mention = index};
        if (!tk_references_is_switch_table(symbol) || g_hash_table_contains(targets, symbol) ||
            !tk_assembly_data(graph->assembly, symbol, &table.first, &table.end)) {
            g_free(symbol);
            continue;
        }
        g_hash_table_add(targets, symbol);
        g_array_append_val(tables, table);
        for (guint entry = table.first; entry < table.end; entry++) {
            char *target = tk_assembly_first_symbol(line_at(graph, entry)->operands);
            if (target)
                g_hash_table_add(targets, target);
        }
    }
}

/* Collects the labels that jumps lead to, the switch tables and the comparisons. */
static void survey(TkGraph *graph, GArray *tables, GHashTable *targets) {
    for (guint index = graph->function->first; index < graph->function->end; index++) {
        const TkLine *line = line_at(graph, index);
        if (line->kind != TK_LINE_INSTRUCTION)
            continue;
        g_auto(TkComparison) comparison = {0};
        if (tk_x86_comparison(line, &comparison))
            g_array_append_val(graph->comparisons, index);
        else if (!tk_x86_is_direct_jump(line))
            note_switch_tables(graph, index, tables, targets);
        else if (g_str_has_prefix(line->operands, ".L") && !strchr(line->operands, '$'))
            g_hash_table_add(targets, g_strdup(line->operands));
    }
}

static gboolean is_asm_goto(const TkGraph *graph, const TkLine *line) {
    const char *cursor = line->kind == TK_LINE_INLINE ? line->text : "";
    gboolean names_label = FALSE;
    for (char *symbol = NULL; (symbol = tk_assembly_next_symbol(&cursor)); g_free(symbol))
        names_label |= g_hash_table_contains(graph->assembly->arrivals, symbol);
    return names_label;
}

static void find_blocks(TkGraph *graph, GHashTable *targets) {
    const TkBlock unstarted = {.head = TK_NONE, .first_in = TK_NONE};
    TkBlock next = unstarted;
    gboolean is_open = FALSE;
    gboolean may_have_jumped = FALSE; /* within the `asm` statement being read */
    g_autoptr(GPtrArray) labels = g_ptr_array_new();
    for (guint index = graph->function->first; index < graph->function->end; index++) {
        const TkLine *line = line_at(graph, index);
        if (line->kind == TK_LINE_LABEL) {
            gboolean is_arrival = g_hash_table_contains(graph->assembly->arrivals, line->word);
            if (!is_arrival && !g_hash_table_contains(targets, line->word))
                continue;
            next.head = MIN(next.head, index);
            next.has_arrival |= is_arrival;
            g_ptr_array_add(labels, (char *)line->word);
            is_open = FALSE;
        } else if (line->kind == TK_LINE_INSTRUCTION || line->kind == TK_LINE_INLINE) {
            if (!is_open || (may_have_jumped && line->kind == TK_LINE_INSTRUCTION)) {
                may_have_jumped = FALSE;
                while (labels->len > 0)
                    g_hash_table_insert(graph->label_block, g_ptr_array_steal_index_fast(labels, 0),
                                        GUINT_TO_POINTER(graph->blocks->len));
                next.head = MIN(next.head, index);
                next.first = index;
                g_array_append_val(graph->blocks, next);
                next = unstarted;
            }
            tk_graph_block(graph, graph->blocks->len - 1)->last = index;
            may_have_jumped |= is_asm_goto(graph, line);
            is_open = tk_x86_transfer(line) == TK_TRANSFER_NEXT ||
                      tk_x86_transfer(line) == TK_TRANSFER_CALL;
        }
    }
}

static guint add_edge(TkGraph *graph, TkEdgeKind kind, guint from, guint to) {
    TkBlock *target = tk_graph_block(graph, to);
    TkEdge edge = {kind, from, to, target->first_in, TK_NONE};
    target->first_in = graph->edges->len;
    g_array_append_val(graph->edges, edge);
    return target->first_in;
}

static void tie_line(TkGraph *graph, guint line, guint edge) {
    g_hash_table_insert(graph->line_edge, GUINT_TO_POINTER(line), GUINT_TO_POINTER(edge));
}

static void add_direct_edges(TkGraph *graph, guint index) {
    const TkBlock *block = tk_graph_block(graph, index);
    const TkLine *last = line_at(graph, block->last);
    TkTransfer flow = tk_x86_transfer(last);
    guint target = tk_x86_is_direct_jump(last) ? tk_graph_block_at(graph, last->operands) : TK_NONE;
    if (block->has_arrival)
        add_edge(graph, TK_EDGE_ARRIVAL, TK_NONE, index);
    if (target != TK_NONE) {
        TkEdgeKind kind = flow == TK_TRANSFER_JUMP ? TK_EDGE_JUMP : TK_EDGE_BRANCH;
        tie_line(graph, block->last, add_edge(graph, kind, index, target));
    }
    gboolean falls =
        flow == TK_TRANSFER_NEXT || flow == TK_TRANSFER_CALL || flow == TK_TRANSFER_BRANCH;
    if (falls && index + 1 < graph->blocks->len)
        add_edge(graph, TK_EDGE_FALL, index, index + 1);
}

/* Whether one of the lines [first, last] reads a table whose address `loader` put in a register. */
static gboolean indexes_loaded_table(const TkGraph *graph, guint loader, guint first, guint last) {
    const char *loaded = strrchr(line_at(graph, loader)->operands, '%');
    g_autofree char *indexed = g_strdup_printf("(%s,", loaded ? loaded : "%");
    for (guint index = first; index <= last; index++) {
        if (strstr(line_at(graph, index)->operands, indexed))
            return TRUE;
    }
    return FALSE;
}

static guint table_read_by(const TkGraph *graph, const TkBlock *block) {
    guint table = TK_NONE;
    for (guint index = block->first; index <= block->last; index++) {
        const TkLine *line = line_at(graph, index);
        g_autofree char *symbol = tk_assembly_first_symbol(line->operands);
        guint end = 0;
        if (!symbol || !tk_references_is_switch_table(symbol))
            continue;
        gboolean is_read = strstr(line->operands, "(,") ||
                           indexes_loaded_table(graph, index, index + 1, block->last);
        if (table != TK_NONE || !is_read ||
            !tk_assembly_data(graph->assembly, symbol, &table, &end))
            return TK_NONE;
    }
    return table;
}

/* The block that jumps through a table. gcc puts the table right after that jump. clang reads it in
 * that block, but may have loaded its address earlier on, out of a loop. */
static guint switch_source(const TkGraph *graph, const SwitchTable *table) {
    gboolean follows_jump = table->first < graph->function->end;
    guint guess = TK_NONE;
    for (guint index = 0; index < graph->indirect_jumps->len; index++) {
        TkIndirectJump jump = g_array_index(graph->indirect_jumps, TkIndirectJump, index);
        const TkBlock *block = tk_graph_block(graph, jump.block);
        if (jump.table == table->first)
            return jump.block;
        if (follows_jump
                ? block->last < table->first
                : guess == TK_NONE && jump.table == TK_NONE && table->mention <= block->last &&
                      indexes_loaded_table(graph, table->mention, block->first, block->last))
            guess = jump.block;
    }
    return guess;
}

static void add_switch_edges(TkGraph *graph, const SwitchTable *table) {
    guint from = switch_source(graph, table);
    guint first_edge = graph->edges->len;
    for (guint entry = table->first; entry < table->end; entry++) {
        g_autofree char *label = tk_assembly_first_symbol(line_at(graph, entry)->operands);
        guint to = tk_graph_block_at(graph, label);
        if (to == TK_NONE)
            continue;
        guint edge = tk_graph_block(graph, to)->first_in;
        if (edge == TK_NONE || edge < first_edge)
            edge = add_edge(graph, TK_EDGE_SWITCH, from, to);
        tk_graph_edge(graph, edge)->table = table->first;
        tie_line(graph, entry, edge);
    }
}

TkGraph *tk_graph_new(const TkAssembly *assembly, const TkAssemblyFunction *function) {
    TkGraph *graph = g_new0(TkGraph, 1);
    graph->assembly = assembly;
    graph->function = function;
    graph->blocks = g_array_new(FALSE, FALSE, sizeof(TkBlock));
    graph->edges = g_array_new(FALSE, FALSE, sizeof(TkEdge));
    graph->indirect_jumps = g_array_new(FALSE, FALSE, sizeof(TkIndirectJump));
    graph->comparisons = g_array_new(FALSE, FALSE, sizeof(guint));
    graph->label_block = g_hash_table_new(g_str_hash, g_str_equal);
    graph->line_edge = g_hash_table_new(NULL, NULL);

    g_autoptr(GArray) tables = g_array_new(FALSE, FALSE, sizeof(SwitchTable));
    g_autoptr(GHashTable) targets = tk_string_table_new();
    survey(graph, tables, targets);
    find_blocks(graph, targets);
    if (graph->blocks->len > 0)
        add_edge(graph, TK_EDGE_ENTRY, TK_NONE, 0);
    for (guint index = 0; index < graph->blocks->len; index++) {
        add_direct_edges(graph, index);
        const TkBlock *block = tk_graph_block(graph, index);
        if (tk_x86_transfer(line_at(graph, block->last)) == TK_TRANSFER_INDIRECT_JUMP) {
            TkIndirectJump jump = {index, table_read_by(graph, block)};
            g_array_append_val(graph->indirect_jumps, jump);
        }
    }
    for (guint index = 0; index < tables->len; index++)
        add_switch_edges(graph, &g_array_index(tables, SwitchTable, index));
    return graph;
}

void tk_graph_free(TkGraph *graph) {
    g_array_unref(graph->blocks);
    g_array_unref(graph->edges);
    g_array_unref(graph->indirect_jumps);
    g_array_unref(graph->comparisons);
    g_hash_table_unref(graph->label_block);
    g_hash_table_unref(graph->line_edge);
    g_free(graph);
}
