#include "instrument/liveness.h"

static TkUse first_use(const TkGraph *graph, const TkBlock *block, TkUseFunction use_of) {
    TkUse use = TK_USE_NONE;
    for (guint line = block->first; line <= block->last && use == TK_USE_NONE; line++)
        use = use_of(tk_assembly_line(graph->assembly, line));
    return use;
}

typedef struct {
    const TkGraph *graph;
    TkUse *uses;
    gboolean *is_live;
    GArray *pending;
} Solver;

static void make_live(Solver *solver, guint block) {
    if (solver->is_live[block] || solver->uses[block] == TK_USE_OVERWRITES)
        return;
    solver->is_live[block] = TRUE;
    g_array_append_val(solver->pending, block);
}

/* Safety must not rest on knowing which jump uses which table, so any of them may lead anywhere. */
static void make_indirect_jumps_live(Solver *solver) {
    const TkGraph *graph = solver->graph;
    for (guint block = 0; block < graph->blocks->len; block++) {
        if (tk_graph_ends_in_indirect_jump(graph, tk_graph_block(graph, block)))
            make_live(solver, block);
    }
}

gboolean *tk_liveness(const TkGraph *graph, TkUseFunction use_of) {
    guint blocks = graph->blocks->len;
    g_autofree TkUse *uses = g_new0(TkUse, blocks);
    g_autoptr(GArray) pending = g_array_new(FALSE, FALSE, sizeof(guint));
    Solver solver = {graph, uses, g_new0(gboolean, blocks), pending};
    for (guint block = 0; block < blocks; block++) {
        uses[block] = first_use(graph, tk_graph_block(graph, block), use_of);
        if (uses[block] == TK_USE_READS)
            make_live(&solver, block);
    }

    gboolean has_crossed_indirect_jump = FALSE;
    for (guint done = 0; done < pending->len; done++) {
        const TkBlock *block = tk_graph_block(graph, g_array_index(pending, guint, done));
        for (guint index = block->first_in; index != TK_NONE;
             index = tk_graph_edge(graph, index)->next_in) {
            const TkEdge *edge = tk_graph_edge(graph, index);
            if (tk_edge_is_direct(edge)) {
                make_live(&solver, edge->from);
            } else if (edge->kind != TK_EDGE_ENTRY && !has_crossed_indirect_jump) {
                has_crossed_indirect_jump = TRUE;
                make_indirect_jumps_live(&solver);
            }
        }
    }
    return solver.is_live;
}
