/* One function's data flow, for any instruction set: where its blocks define variables, and where
 * they use them.
 *
 * A front end lists every access. Only those that show outside their block are kept: the last
 * definition of each variable, and a use that comes before any. A pair within one block runs
 * whenever that block does, and so would tell nothing. */
#pragma once

#include <glib.h>

/* Stands for the block of the value that a variable has when the function is entered. */
#define TK_FLOW_ENTRY G_MAXUINT32

typedef struct {
    guint32 file; /* a position in a list that the front end keeps */
    guint32 line; /* 0 if unknown */
} TkFlowPlace;

typedef enum {
    TK_ACCESS_USE,
    /* Machine code does not say which registers a call or a return reads. But compilers set no
     * register in vain, so this counts as a use of a definition that its own block never reads. */
    TK_ACCESS_POSSIBLE_USE,
    TK_ACCESS_DEFINITION,
    /* One that no possible use counts for. Those that their own block reads are made so. */
    TK_ACCESS_SPENT_DEFINITION,
    /* Ends a value without starting one. */
    TK_ACCESS_CLOBBER,
} TkAccessKind;

typedef struct {
    TkAccessKind kind;
    guint32 block;
    guint32 variable; /* numbered from 0, without large gaps */
    TkFlowPlace place;
} TkAccess;

typedef struct {
    guint32 from;
    guint32 to;
} TkFlowArc;

/* Block 0 is the entry. Both lists hold TkAccess, in order of variable and then of block, and only
 * for the variables that have a use. */
typedef struct {
    guint32 block_count;
    GArray *definitions; /* with the clobbers */
    GArray *uses;
} TkFlow;

/* `accesses` come block after block, and within one in the order that they happen. */
TkFlow tk_flow_summarise(guint32 block_count, const GArray *accesses, TkFlowPlace entry);
TkFlow tk_flow_share(const TkFlow *flow);
void tk_flow_clear(TkFlow *flow);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TkFlow, tk_flow_clear)

static inline const TkAccess *tk_access_at(const GArray *accesses, guint index) {
    return &g_array_index(accesses, TkAccess, index);
}

/* Sorts TkFlowArc rows by `from`, and returns where each block's begin, with one more entry for the
 * end. The caller frees it. */
guint32 *tk_flow_index_arcs(GArray *arcs, guint32 block_count);
