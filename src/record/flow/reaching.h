/* Reaching definitions, over a whole function or over the part of it that one test ran. */
#pragma once

#include "record/flow/flow.h"

/* Positions in a TkFlow's two lists. */
typedef struct {
    guint32 definition;
    guint32 use;
} TkPair;

enum {
    TK_PAIR_LIMIT = 1 << 20
};

/* Counts the pairs that a path joins which
 *   - runs over `arcs` (TkFlowArc; they get sorted),
 *   - passes no other definition of the variable, and
 *   - can be walked forward in time, given for each block a bit for each slice that it ran in.
 * `slices` is NULL if every block may run at any time. If `pairs` is not NULL it receives them, as
 * TkPair, but no more than TK_PAIR_LIMIT. */
guint64 tk_reaching_pairs(const TkFlow *flow, GArray *arcs, const guint64 *slices, GArray *pairs);
