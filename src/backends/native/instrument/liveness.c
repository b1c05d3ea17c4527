#include "backends/native/instrument/liveness.h"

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

static void make_sources_live(Solver *solver, const TkEdge *edge) {
    if (tk_edge_is_direct(edge)) {
        make_live(solver, edge->from);
        return;
    }
    const GArray *jumps = solver->graph->indirect_jumps;
    for (guint index = 0; index < jumps->len; index++) {
        const TkIndirectJump *jump = &g_array_index(jumps, TkIndirectJump, index);
        if (tk_jump_may_take(jump, edge))
            make_live(solver, jump->block);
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

    for (guint done = 0; done < pending->len; done++) {
        const TkBlock *block = tk_graph_block(graph, g_array_index(pending, guint, done));
        for (guint index = block->first_in; index != TK_NONE;
             index = tk_graph_edge(graph, index)->next_in)
            make_sources_live(&solver, tk_graph_edge(graph, index));
    }
    return solver.is_live;
}
