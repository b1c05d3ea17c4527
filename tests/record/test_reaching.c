/* The solver against a search that walks the accesses themselves, one definition at a time. */
#include "record/flow/reaching.h"
#include "support/check.h"

enum {
    MOST_BLOCKS = 60,
    SLICES = 5,
    SEEDS = 300,
};

/* An access is known by its line, which is 1 + its position. The entry's line is 0. */
typedef struct {
    guint32 block_count;
    GArray *accesses;
    GArray *arcs;
    guint64 slices[MOST_BLOCKS];
} Function;

typedef struct {
    const Function *function;
    guint32 variable;
    guint32 line;
    gboolean is_spent;
    gboolean seen[MOST_BLOCKS][SLICES];
    GHashTable *pairs;
} Walk;

static void clear_function(Function *function) {
    g_array_unref(function->accesses);
    g_array_unref(function->arcs);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Function, clear_function)

static Function random_function(GRand *random, guint32 variable_count) {
    static const TkAccessKind kinds[] = {TK_ACCESS_USE,        TK_ACCESS_USE,
                                         TK_ACCESS_DEFINITION, TK_ACCESS_DEFINITION,
                                         TK_ACCESS_CLOBBER,    TK_ACCESS_POSSIBLE_USE};
    Function function = {g_rand_int_range(random, 1, MOST_BLOCKS),
                         g_array_new(FALSE, FALSE, sizeof(TkAccess)),
                         g_array_new(FALSE, FALSE, sizeof(TkFlowArc))};
    for (guint32 block = 0; block < function.block_count; block++) {
        function.slices[block] = g_rand_int_range(random, 0, 1 << SLICES);
        for (int count = g_rand_int_range(random, 0, 12); count > 0; count--) {
            TkAccess access = {kinds[g_rand_int_range(random, 0, G_N_ELEMENTS(kinds))],
                               block,
                               g_rand_int_range(random, 0, (int)variable_count),
                               {0, function.accesses->len + 1}};
            g_array_append_val(function.accesses, access);
        }
    }
    for (guint32 count = 2 * function.block_count; count > 0; count--) {
        TkFlowArc arc = {g_rand_int_range(random, 0, (int)function.block_count),
                         g_rand_int_range(random, 0, (int)function.block_count)};
        g_array_append_val(function.arcs, arc);
    }
    return function;
}

static gpointer pair_key(guint32 definition_line, guint32 variable, guint32 use_block) {
    return GSIZE_TO_POINTER((gsize)definition_line << 32 | variable << 16 | use_block);
}

static gboolean writes(const TkAccess *access) {
    return access->kind == TK_ACCESS_DEFINITION || access->kind == TK_ACCESS_CLOBBER;
}

static void enter(Walk *walk, guint32 block, guint earliest);

static void leave(Walk *walk, guint32 block, guint slice) {
    const GArray *arcs = walk->function->arcs;
    for (guint index = 0; index < arcs->len; index++) {
        if (g_array_index(arcs, TkFlowArc, index).from == block)
            enter(walk, g_array_index(arcs, TkFlowArc, index).to, slice);
    }
}

static void enter(Walk *walk, guint32 block, guint earliest) {
    const GArray *accesses = walk->function->accesses;
    for (guint slice = earliest; slice < SLICES; slice++) {
        if (!(walk->function->slices[block] >> slice & 1) || walk->seen[block][slice])
            continue;
        walk->seen[block][slice] = TRUE;
        gboolean is_alive = TRUE;
        for (guint index = 0; is_alive && index < accesses->len; index++) {
            const TkAccess *access = tk_access_at(accesses, index);
            if (access->block != block || access->variable != walk->variable)
                continue;
            is_alive = !writes(access);
            if (is_alive && (access->kind == TK_ACCESS_USE || !walk->is_spent))
                g_hash_table_add(walk->pairs, pair_key(walk->line, walk->variable, block));
        }
        if (is_alive)
            leave(walk, block, slice);
    }
}

static void follow_definition(const Function *function, guint position, GHashTable *pairs) {
    const TkAccess *definition = tk_access_at(function->accesses, position);
    Walk walk = {function, definition->variable, definition->place.line, .pairs = pairs};
    for (guint index = position + 1; index < function->accesses->len; index++) {
        const TkAccess *later = tk_access_at(function->accesses, index);
        if (later->block != definition->block || later->variable != definition->variable)
            continue;
        if (writes(later))
            return;
        walk.is_spent |= later->kind == TK_ACCESS_USE;
    }
    for (guint slice = 0; slice < SLICES; slice++) {
        if (function->slices[definition->block] >> slice & 1)
            leave(&walk, definition->block, slice);
    }
}

static guint check_function(Function *function, guint32 variable_count, gboolean is_timed) {
    for (guint32 block = 0; !is_timed && block < function->block_count; block++)
        function->slices[block] = 1;
    g_autoptr(GHashTable) expected = g_hash_table_new(NULL, NULL);
    for (guint32 variable = 0; variable < variable_count; variable++)
        enter(&(Walk){function, variable, 0, TRUE, .pairs = expected}, 0, 0);
    for (guint index = 0; index < function->accesses->len; index++) {
        if (tk_access_at(function->accesses, index)->kind == TK_ACCESS_DEFINITION)
            follow_definition(function, index, expected);
    }

    g_auto(TkFlow) flow =
        tk_flow_summarise(function->block_count, function->accesses, (TkFlowPlace){0});
    g_autoptr(GArray) pairs = g_array_new(FALSE, FALSE, sizeof(TkPair));
    guint64 count =
        tk_reaching_pairs(&flow, function->arcs, is_timed ? function->slices : NULL, pairs);
    assert_int_equal(count, g_hash_table_size(expected));
    assert_int_equal(count, pairs->len);
    for (guint index = 0; index < pairs->len; index++) {
        TkPair pair = g_array_index(pairs, TkPair, index);
        const TkAccess *definition = tk_access_at(flow.definitions, pair.definition);
        const TkAccess *use = tk_access_at(flow.uses, pair.use);
        assert_int_equal(definition->variable, use->variable);
        assert_true(g_hash_table_remove(
            expected, pair_key(definition->place.line, use->variable, use->block)));
    }
    return pairs->len;
}

TEST(pairs_match_a_search_from_each_definition) {
    guint timed = 0;
    guint untimed = 0;
    for (guint32 seed = 0; seed < SEEDS; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        guint32 variable_count = 1 + seed % 20;
        g_auto(Function) function = random_function(random, variable_count);
        timed += check_function(&function, variable_count, TRUE);
        untimed += check_function(&function, variable_count, FALSE);
    }
    assert_in_range(timed, SEEDS, untimed - 1);
}

/* Every block before the middle one defines, and every one after it uses. */
TEST(pairs_past_the_limit_are_counted_but_not_listed) {
    const guint32 side = 1100;
    g_autoptr(GArray) accesses = g_array_new(FALSE, FALSE, sizeof(TkAccess));
    g_autoptr(GArray) arcs = g_array_new(FALSE, FALSE, sizeof(TkFlowArc));
    for (guint32 block = 0; block < 2 * side; block++) {
        TkAccess access = {block < side ? TK_ACCESS_DEFINITION : TK_ACCESS_USE, block};
        TkFlowArc arc = {block < side ? block : 2 * side, block < side ? 2 * side : block};
        g_array_append_val(accesses, access);
        g_array_append_val(arcs, arc);
    }
    g_auto(TkFlow) flow = tk_flow_summarise(2 * side + 1, accesses, (TkFlowPlace){0});
    g_autoptr(GArray) pairs = g_array_new(FALSE, FALSE, sizeof(TkPair));
    assert_int_equal(tk_reaching_pairs(&flow, arcs, NULL, pairs), side * side);
    assert_in_range(pairs->len, 1, TK_PAIR_LIMIT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pairs_match_a_search_from_each_definition),
        cmocka_unit_test(pairs_past_the_limit_are_counted_but_not_listed)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
