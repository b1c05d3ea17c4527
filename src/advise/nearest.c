#include "advise/nearest.h"

#include "measure/shrink.h"
#include "measure/sieve.h"
#include "measure/team.h"

enum {
    LIST_LENGTH = 16
};

#define NONE_OMITTED G_MAXUINT32

/* Nearest first, the tests themselves among them. Every keeper that it omits comes after all in it.
 */
typedef struct {
    TkNeighbour neighbours[LIST_LENGTH];
    guint length;
    guint32 least_omitted_cost;
} List;

/* Equal tests are known by the first of them, their original. Their keepers are chained by rank. */
struct TkNearest {
    const TkOverlap *overlap;
    const guint *ranks;
    guint *originals;
    gboolean *is_keeper;
    gboolean *has_keeper; /* for each original; FALSE for other tests */
    guint *best;          /* likewise: the start of its chain */
    guint *worse;
    guint *better;
    List *lists;
    GArray *candidates; /* of guint, ascending: the originals that had a keeper not long ago */
    guint stale_candidates;
};

gboolean tk_is_nearer(const TkOverlap *overlap, const guint *ranks, TkNeighbour first,
                      TkNeighbour second) {
    if (first.cost != second.cost)
        return first.cost < second.cost;
    guint32 first_total = tk_overlap_total(overlap, first.test);
    guint32 second_total = tk_overlap_total(overlap, second.test);
    if (first_total != second_total)
        return first_total < second_total;
    return ranks[first.test] < ranks[second.test];
}

/* Returns whether it got in. */
static gboolean offer(const TkNearest *nearest, List *list, TkNeighbour neighbour) {
    if (list->length == LIST_LENGTH) {
        if (!tk_is_nearer(nearest->overlap, nearest->ranks, neighbour,
                          list->neighbours[LIST_LENGTH - 1]))
            return FALSE;
        list->length--;
    }
    guint position = list->length++;
    for (; position > 0 && tk_is_nearer(nearest->overlap, nearest->ranks, neighbour,
                                        list->neighbours[position - 1]);
         position--)
        list->neighbours[position] = list->neighbours[position - 1];
    list->neighbours[position] = neighbour;
    if (list->length == LIST_LENGTH)
        list->least_omitted_cost = list->neighbours[LIST_LENGTH - 1].cost;
    return TRUE;
}

static void offer_row(const TkNearest *nearest, List *list, guint32 total, TkTests others,
                      const guint32 *shared, guint32 limit) {
    limit = MIN(limit, list->least_omitted_cost);
    for (guint position = 0; position < others.count; position++) {
        guint32 cost = total - shared[position];
        if (G_LIKELY(cost > limit))
            continue;
        guint keeper = nearest->best[others.tests[position]];
        while (keeper != TK_NO_TEST && offer(nearest, list, (TkNeighbour){keeper, cost}))
            keeper = nearest->worse[keeper];
        limit = MIN(limit, list->least_omitted_cost);
    }
}

static void offer_all(const TkNearest *nearest, TkTests rows, TkTests all, guint32 limit,
                      List *const *lists) {
    guint width = TK_TILE_OTHERS * TK_TILE_ROWS / rows.count;
    g_autofree guint32 *shared = g_new(guint32, (gsize)rows.count * MIN(all.count, width));
    for (guint start = 0; start < all.count; start += width) {
        TkTests others = tk_tests_slice(all, start, width);
        tk_overlap_tile(nearest->overlap, rows, others, shared);
        for (gsize row = 0; row < rows.count; row++)
            offer_row(nearest, lists[row], tk_overlap_total(nearest->overlap, rows.tests[row]),
                      others, shared + row * others.count, limit);
    }
}

static gboolean try_sieve(const TkNearest *nearest, guint test, guint32 limit, List *list) {
    g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(guint));
    if (!tk_sieve(nearest->overlap, (TkSieveQuery){test, limit, 0, nearest->has_keeper}, found))
        return FALSE;
    tk_tests_sort(found);
    *list = (List){.least_omitted_cost = limit + 1};
    offer_all(nearest, (TkTests){&test, 1}, tk_tests_of(found), limit, &list);
    return TRUE;
}

/* At most TK_TILE_ROWS. Where all keepers must be measured anyway, the limit does not apply. */
static void make_lists(const TkNearest *nearest, TkTests tests, guint32 limit, List *lists) {
    List *dense_lists[TK_TILE_ROWS];
    guint dense_tests[TK_TILE_ROWS];
    guint dense_count = 0;
    for (guint index = 0; index < tests.count; index++) {
        if (try_sieve(nearest, tests.tests[index], limit, &lists[index]))
            continue;
        lists[index] = (List){.least_omitted_cost = NONE_OMITTED};
        dense_lists[dense_count] = &lists[index];
        dense_tests[dense_count++] = tests.tests[index];
    }
    if (dense_count > 0)
        offer_all(nearest, (TkTests){dense_tests, dense_count}, tk_tests_of(nearest->candidates),
                  G_MAXUINT32, dense_lists);
}

typedef struct {
    TkNearest *nearest;
    TkTests originals;
    guint32 limit;
} Search;

static void search_piece(guint piece, GString *result, gpointer data) {
    const Search *search = data;
    TkTests tests = tk_tests_slice(search->originals, piece * TK_TILE_ROWS, TK_TILE_ROWS);
    g_string_set_size(result, tests.count * sizeof(List));
    make_lists(search->nearest, tests, search->limit, (void *)result->str);
}

static gboolean keep_lists(guint piece, const void *lists, gsize size, gpointer data) {
    const Search *search = data;
    for (gsize index = 0; index < size / sizeof(List); index++)
        search->nearest->lists[search->originals.tests[(gsize)piece * TK_TILE_ROWS + index]] =
            ((const List *)lists)[index];
    return TRUE;
}

void tk_nearest_search(TkNearest *nearest, TkTests tests, guint32 limit) {
    g_autoptr(GArray) originals = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint index = 0; index < tests.count; index++)
        g_array_append_val(originals, nearest->originals[tests.tests[index]]);
    tk_tests_sort(originals);
    tk_sieve_order(nearest->overlap, originals);
    tk_team_work((originals->len + TK_TILE_ROWS - 1) / TK_TILE_ROWS, search_piece, keep_lists,
                 &(Search){nearest, tk_tests_of(originals), limit});
}

void tk_nearest_search_one(TkNearest *nearest, guint test, guint32 limit) {
    const guint *original = &nearest->originals[test];
    make_lists(nearest, (TkTests){original, 1}, limit, &nearest->lists[*original]);
}

static void list_candidates(TkNearest *nearest) {
    g_array_set_size(nearest->candidates, 0);
    for (guint test = 0; test < nearest->overlap->elements->test_count; test++) {
        if (nearest->has_keeper[test])
            g_array_append_val(nearest->candidates, test);
    }
    nearest->stale_candidates = 0;
}

static void chain_keepers(TkNearest *nearest, guint count) {
    g_autofree guint *by_rank = g_new0(guint, count);
    for (guint test = 0; test < count; test++) {
        by_rank[nearest->ranks[test]] = test;
        nearest->best[test] = nearest->better[test] = TK_NO_TEST;
    }
    for (guint rank = count; rank-- > 0;) {
        guint test = by_rank[rank];
        guint *best = &nearest->best[nearest->originals[test]];
        if (!nearest->is_keeper[test])
            continue;
        if (*best != TK_NO_TEST)
            nearest->better[*best] = test;
        nearest->worse[test] = *best;
        *best = test;
        nearest->has_keeper[nearest->originals[test]] = TRUE;
    }
}

TkNearest *tk_nearest_new(const TkOverlap *overlap, const guint *ranks, const gboolean *is_keeper) {
    guint count = overlap->elements->test_count;
    TkNearest *nearest = g_new(TkNearest, 1);
    *nearest = (TkNearest){overlap,
                           ranks,
                           tk_shrink_tests(overlap->elements),
                           g_memdup2(is_keeper, count * sizeof *is_keeper),
                           g_new0(gboolean, count),
                           g_new0(guint, count),
                           g_new0(guint, count),
                           g_new0(guint, count),
                           g_new0(List, count),
                           g_array_new(FALSE, FALSE, sizeof(guint))};
    chain_keepers(nearest, count);
    list_candidates(nearest);
    return nearest;
}

void tk_nearest_free(TkNearest *nearest) {
    g_free(nearest->originals);
    g_free(nearest->is_keeper);
    g_free(nearest->has_keeper);
    g_free(nearest->best);
    g_free(nearest->worse);
    g_free(nearest->better);
    g_free(nearest->lists);
    g_array_unref(nearest->candidates);
    g_free(nearest);
}

void tk_nearest_drop(TkNearest *nearest, guint keeper) {
    guint original = nearest->originals[keeper];
    guint worse = nearest->worse[keeper];
    guint better = nearest->better[keeper];
    nearest->is_keeper[keeper] = FALSE;
    *(better == TK_NO_TEST ? &nearest->best[original] : &nearest->worse[better]) = worse;
    if (worse != TK_NO_TEST)
        nearest->better[worse] = better;
    nearest->has_keeper[original] = nearest->best[original] != TK_NO_TEST;
    nearest->stale_candidates += !nearest->has_keeper[original];
    if (nearest->stale_candidates > nearest->candidates->len / 2)
        list_candidates(nearest);
}

void tk_nearest_two(const TkNearest *nearest, guint test, TkNeighbour *two) {
    const List *list = &nearest->lists[nearest->originals[test]];
    guint count = 0;
    for (guint position = 0; position < list->length && count < 2; position++) {
        TkNeighbour neighbour = list->neighbours[position];
        if (neighbour.test != test && nearest->is_keeper[neighbour.test])
            two[count++] = neighbour;
    }
    while (count < 2)
        two[count++] = list->least_omitted_cost == NONE_OMITTED
                           ? (TkNeighbour){TK_NO_TEST, 0}
                           : (TkNeighbour){TK_UNKNOWN_TEST, list->least_omitted_cost};
}
