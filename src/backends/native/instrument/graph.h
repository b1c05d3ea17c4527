/* One function's basic blocks and the edges between them. Each edge gets one counter, so a block's
 * count is the sum of the edges that enter it. */
#pragma once

#include "backends/native/instrument/assembly.h"

#define TK_NONE G_MAXUINT

typedef enum {
    TK_EDGE_ENTRY,
    TK_EDGE_FALL,
    TK_EDGE_JUMP,
    TK_EDGE_BRANCH,
    TK_EDGE_SWITCH,
    TK_EDGE_ARRIVAL, /* see TkAssembly.arrivals */
} TkEdgeKind;

typedef struct {
    TkEdgeKind kind;
    guint from; /* TK_NONE if it comes from outside, or from an unknown block */
    guint to;
    guint next_in; /* the next edge into the same block, or TK_NONE */
    guint table;   /* of a switch: the line of its table's first entry; else TK_NONE */
} TkEdge;

/* Which jump reads which table is partly guessed. That will do for naming an arc, but what a probe
 * may overwrite must rest on what is certain. */
typedef struct {
    guint block;
    guint table; /* as in TkEdge, if the block itself is seen to read it; else TK_NONE */
} TkIndirectJump;

/* Lines of the assembly, in order: head <= first <= last. */
typedef struct {
    guint head;  /* its first label that control can reach; else `first` */
    guint first; /* instruction */
    guint last;  /* instruction */
    guint first_in;
    gboolean has_arrival;
} TkBlock;

typedef struct {
    const TkAssembly *assembly;
    const TkAssemblyFunction *function;
    GArray *blocks;          /* of TkBlock, in the order of the file */
    GArray *edges;           /* of TkEdge */
    GArray *indirect_jumps;  /* of TkIndirectJump */
    GArray *comparisons;     /* of guint: their lines */
    GHashTable *label_block; /* label -> block */
    GHashTable *line_edge;   /* the line of a jump or of a switch table's entry -> its edge */
} TkGraph;

TkGraph *tk_graph_new(const TkAssembly *assembly, const TkAssemblyFunction *function);
void tk_graph_free(TkGraph *graph);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TkGraph, tk_graph_free)

/* TK_NONE if the label starts no block of this function. */
guint tk_graph_block_at(const TkGraph *graph, const char *label);

static inline TkBlock *tk_graph_block(const TkGraph *graph, guint index) {
    return &g_array_index(graph->blocks, TkBlock, index);
}

static inline TkEdge *tk_graph_edge(const TkGraph *graph, guint index) {
    return &g_array_index(graph->edges, TkEdge, index);
}

static inline gboolean tk_edge_is_direct(const TkEdge *edge) {
    return edge->kind == TK_EDGE_FALL || edge->kind == TK_EDGE_JUMP || edge->kind == TK_EDGE_BRANCH;
}

/* For an edge that is not direct. */
static inline gboolean tk_jump_may_take(const TkIndirectJump *jump, const TkEdge *edge) {
    return edge->kind != TK_EDGE_ENTRY && (jump->table == TK_NONE || jump->table == edge->table);
}
