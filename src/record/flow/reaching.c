/* Definitions are followed 64 at a time, as the bits of one word for each block, so memory stays
 * linear in the size of the function. Time enters by going through the slices in order: a value
 * waits at a block until a slice comes in which that block ran. */
#include "record/flow/reaching.h"

enum {
    WORD_BITS = 64
};

#define BIT(position) (G_GUINT64_CONSTANT(1) << (position))

/* Each word has a bit for each definition of the batch. */
typedef struct {
    guint64 born;    /* defined here, and not yet sent on */
    guint64 killed;  /* here */
    guint64 waiting; /* to enter */
    guint64 reached; /* its start */
    gboolean is_listed;
} State;

typedef struct {
    const TkFlow *flow;
    const TkFlowArc *arcs;
    const guint32 *first_arc;
    const guint64 *slices;
    State *states;
    GArray *running; /* of guint32: the blocks that ran */
    GArray *listed;  /* of guint32: the blocks that have something born or waiting */
    guint32 batch[WORD_BITS];
    guint batch_size;
    GArray *pairs;
    guint64 pair_count;
} Solver;

static guint64 slices_of(const Solver *solver, guint32 block) {
    return solver->slices ? solver->slices[block == TK_FLOW_ENTRY ? 0 : block] : 1;
}

static void list(Solver *solver, guint32 block) {
    if (!solver->states[block].is_listed)
        g_array_append_val(solver->listed, block);
    solver->states[block].is_listed = TRUE;
}

static void pass_through(Solver *solver, guint32 block) {
    State *state = &solver->states[block];
    guint64 leaving = state->born | (state->waiting & ~state->killed);
    *state = (State){.killed = state->killed, .reached = state->reached | state->waiting};
    for (guint32 arc = solver->first_arc[block]; arc < solver->first_arc[block + 1]; arc++) {
        guint32 next = solver->arcs[arc].to;
        guint64 news = leaving & ~solver->states[next].reached;
        if (news == 0 || slices_of(solver, next) == 0)
            continue;
        solver->states[next].waiting |= news;
        list(solver, next);
    }
}

static void spread(Solver *solver) {
    GArray *listed = solver->listed;
    for (guint64 slice = 1; listed->len > 0; slice <<= 1) {
        guint kept = 0;
        for (guint index = 0; index < listed->len; index++) {
            guint32 block = g_array_index(listed, guint32, index);
            guint64 from_now_on = slices_of(solver, block) & ~(slice - 1);
            if (from_now_on & slice)
                pass_through(solver, block);
            else if (from_now_on)
                g_array_index(listed, guint32, kept++) = block;
        }
        g_array_set_size(listed, kept);
    }
}

static guint first_of_variable(const GArray *accesses, guint32 variable) {
    guint low = 0;
    guint high = accesses->len;
    while (low < high) {
        guint middle = low + (high - low) / 2;
        if (tk_access_at(accesses, middle)->variable < variable)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static const TkAccess *batch_member(const Solver *solver, guint bit) {
    return tk_access_at(solver->flow->definitions, solver->batch[bit]);
}

/* `members` are the variable's definitions in the batch. */
typedef void VariableStep(Solver *solver, guint32 variable, guint64 members);

static void for_each_variable(Solver *solver, VariableStep *step) {
    for (guint bit = 0; bit < solver->batch_size;) {
        guint32 variable = batch_member(solver, bit)->variable;
        guint64 members = 0;
        for (; bit < solver->batch_size && batch_member(solver, bit)->variable == variable; bit++)
            members |= BIT(bit);
        step(solver, variable, members);
    }
}

static void mark_kills(Solver *solver, guint32 variable, guint64 members) {
    const GArray *definitions = solver->flow->definitions;
    /* The entry's definition is the last of each variable. */
    for (guint index = first_of_variable(definitions, variable);
         tk_access_at(definitions, index)->block != TK_FLOW_ENTRY; index++)
        solver->states[tk_access_at(definitions, index)->block].killed |= members;
}

static void collect_pairs(Solver *solver, guint32 variable, guint64 members) {
    guint64 unspent = 0;
    for (guint bit = 0; bit < solver->batch_size; bit++)
        unspent |= batch_member(solver, bit)->kind == TK_ACCESS_DEFINITION ? BIT(bit) : 0;
    const GArray *uses = solver->flow->uses;
    for (guint index = first_of_variable(uses, variable);
         index < uses->len && tk_access_at(uses, index)->variable == variable; index++) {
        const TkAccess *use = tk_access_at(uses, index);
        guint64 found = solver->states[use->block].reached & members;
        if (use->kind == TK_ACCESS_POSSIBLE_USE)
            found &= unspent;
        solver->pair_count += __builtin_popcountll(found);
        for (; solver->pairs && solver->pair_count <= TK_PAIR_LIMIT && found; found &= found - 1) {
            TkPair pair = {solver->batch[__builtin_ctzll(found)], index};
            g_array_append_val(solver->pairs, pair);
        }
    }
}

static void solve_batch(Solver *solver) {
    for (guint index = 0; index < solver->running->len; index++)
        solver->states[g_array_index(solver->running, guint32, index)] = (State){0};
    for (guint bit = 0; bit < solver->batch_size; bit++) {
        guint32 block = batch_member(solver, bit)->block;
        if (block == TK_FLOW_ENTRY)
            solver->states[0].waiting |= BIT(bit);
        else
            solver->states[block].born |= BIT(bit);
        list(solver, block == TK_FLOW_ENTRY ? 0 : block);
    }
    for_each_variable(solver, mark_kills);
    spread(solver);
    for_each_variable(solver, collect_pairs);
    solver->batch_size = 0;
}

guint64 tk_reaching_pairs(const TkFlow *flow, GArray *arcs, const guint64 *slices, GArray *pairs) {
    g_autofree guint32 *first_arc = tk_flow_index_arcs(arcs, flow->block_count);
    g_autofree State *states = g_new0(State, flow->block_count);
    g_autoptr(GArray) running = g_array_new(FALSE, FALSE, sizeof(guint32));
    g_autoptr(GArray) listed = g_array_new(FALSE, FALSE, sizeof(guint32));
    Solver solver = {
        flow, (const void *)arcs->data, first_arc, slices, states, running, listed, .pairs = pairs};
    for (guint32 block = 0; block < flow->block_count; block++) {
        if (slices_of(&solver, block))
            g_array_append_val(running, block);
    }
    for (guint32 index = 0; index < flow->definitions->len; index++) {
        const TkAccess *definition = tk_access_at(flow->definitions, index);
        if (definition->kind != TK_ACCESS_CLOBBER && slices_of(&solver, definition->block))
            solver.batch[solver.batch_size++] = index;
        if (solver.batch_size == WORD_BITS)
            solve_batch(&solver);
    }
    solve_batch(&solver);
    return solver.pair_count;
}
