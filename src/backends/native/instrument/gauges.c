#include "backends/native/instrument/gauges.h"

#include "backends/native/instrument/liveness.h"

enum {
    /* Each entry to a loop adds up their counts. One with more is an interpreter's dispatch. */
    MOST_BACK_EDGES = 8
};

/* For each block, whether one that it leads to has the value live. The caller frees it. */
static gboolean *live_after(const TkGraph *graph, const gboolean *live_before) {
    gboolean *is_live = g_new0(gboolean, graph->blocks->len);
    for (guint index = 0; index < graph->edges->len; index++) {
        const TkEdge *edge = tk_graph_edge(graph, index);
        if (tk_edge_is_direct(edge))
            is_live[edge->from] |= live_before[edge->to];
    }
    return is_live;
}

static gboolean live_before(TkUse use, gboolean is_live_after) {
    return use == TK_USE_NONE ? is_live_after : use == TK_USE_READS;
}

/* Machine code does not say whether a function has a result. But compilers set no register in vain,
 * so it is a value in %rax that nothing reads before the function returns. */
static void find_results(const TkGraph *graph, const gboolean *needs_flags, GArray *results) {
    g_autofree gboolean *returns = tk_liveness(graph, tk_x86_result_use);
    g_autofree gboolean *returns_after = live_after(graph, returns);
    g_autofree gboolean *needs_flags_after = live_after(graph, needs_flags);
    for (guint number = 0; number < graph->blocks->len; number++) {
        const TkBlock *block = tk_graph_block(graph, number);
        gboolean is_returned = returns_after[number];
        gboolean are_flags_live = needs_flags_after[number];
        for (guint index = block->last + 1; index-- > block->first;) {
            const TkLine *line = tk_assembly_line(graph->assembly, index);
            if (is_returned && !are_flags_live && tk_x86_result_bytes(line) > 0)
                g_array_append_vals(results, &(TkResult){number, index}, 1);
            is_returned = live_before(tk_x86_result_use(line), is_returned);
            are_flags_live = live_before(tk_x86_flags_use(line), are_flags_live);
        }
    }
}

/* For each edge, whether a search from the entry finds it leading to a block that it is still in.
 * The caller frees it. */
static gboolean *find_back_edges(const TkGraph *graph) {
    guint count = graph->blocks->len;
    gboolean *is_back = g_new0(gboolean, graph->edges->len + 1);
    g_autofree guint *next_out = g_new(guint, graph->edges->len + 1);
    g_autofree guint *untried = g_new0(guint, count); /* 1 + a block's next edge */
    for (guint index = graph->edges->len; index-- > 0;) {
        guint from = tk_graph_edge(graph, index)->from;
        if (from == TK_NONE)
            continue;
        next_out[index] = untried[from];
        untried[from] = index + 1;
    }
    g_autofree gboolean *is_seen = g_new0(gboolean, count);
    g_autofree gboolean *is_on_path = g_new0(gboolean, count);
    g_autofree guint *path = g_new0(guint, count);
    is_seen[0] = is_on_path[0] = TRUE;
    for (guint depth = 1; depth > 0;) {
        guint block = path[depth - 1];
        if (!untried[block]) {
            is_on_path[path[--depth]] = FALSE;
            continue;
        }
        guint edge = untried[block] - 1;
        guint target = tk_graph_edge(graph, edge)->to;
        untried[block] = next_out[edge];
        is_back[edge] = is_on_path[target];
        if (is_seen[target])
            continue;
        is_seen[target] = is_on_path[target] = TRUE;
        path[depth++] = target;
    }
    return is_back;
}

static void find_loops(const TkGraph *graph, const gboolean *needs_flags, GArray *loops) {
    g_autofree gboolean *is_back = find_back_edges(graph);
    for (guint header = 0; header < graph->blocks->len; header++) {
        g_autoptr(GArray) back_edges = g_array_new(FALSE, FALSE, sizeof(guint));
        for (guint edge = tk_graph_block(graph, header)->first_in; edge != TK_NONE;
             edge = tk_graph_edge(graph, edge)->next_in) {
            if (is_back[edge])
                g_array_append_val(back_edges, edge);
        }
        if (back_edges->len > 0 && back_edges->len <= MOST_BACK_EDGES && !needs_flags[header])
            g_array_append_vals(loops, &(TkLoop){header, g_steal_pointer(&back_edges)}, 1);
    }
}

TkGauges tk_gauges_find(const TkGraph *graph) {
    TkGauges gauges = {g_array_new(FALSE, FALSE, sizeof(TkResult)),
                       g_array_new(FALSE, FALSE, sizeof(TkLoop))};
    g_autofree gboolean *needs_flags = tk_liveness(graph, tk_x86_flags_use);
    find_results(graph, needs_flags, gauges.results);
    find_loops(graph, needs_flags, gauges.loops);
    return gauges;
}

void tk_gauges_clear(TkGauges *gauges) {
    for (guint index = 0; index < gauges->loops->len; index++)
        g_array_unref(g_array_index(gauges->loops, TkLoop, index).back_edges);
    g_array_unref(gauges->loops);
    g_array_unref(gauges->results);
}
