#include "advise/nearest.h"

#include "measure/search/team.h"

enum {
    FULL_STOCK = 3 /* keepers: a test's two nearest, and itself */
};

struct TkNearest {
    const TkShrunk *shrunk;
    TkKeepers *keepers;
    TkShortlist *lists; /* for each original */
};

typedef struct {
    TkNearest *nearest;
    TkTests originals;
} Search;

static void search_piece(guint piece, GString *result, gpointer data) {
    const Search *search = data;
    TkTests tests = tk_tests_slice(search->originals, piece * TK_TILE_ROWS, TK_TILE_ROWS);
    TkShortlist *lists = (void *)g_string_set_size(result, tests.count * sizeof *lists)->str;
    for (guint index = 0; index < tests.count; index++)
        lists[index] = search->nearest->lists[tests.tests[index]];
    tk_keepers_shortlist(search->nearest->keepers, lists, tests.count);
}

static gboolean keep_lists(G_GNUC_UNUSED guint piece, const void *result, gsize size,
                           gpointer data) {
    const TkShortlist *lists = result;
    for (gsize index = 0; index < size / sizeof *lists; index++)
        ((const Search *)data)->nearest->lists[lists[index].test] = lists[index];
    return TRUE;
}

static void search_marked(TkNearest *nearest, const gboolean *is_marked) {
    TkTests all = tk_tests_of(tk_keepers_originals(nearest->keepers));
    g_autoptr(GArray) marked = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint index = 0; index < all.count; index++) {
        if (is_marked[all.tests[index]])
            g_array_append_val(marked, all.tests[index]);
    }
    tk_team_work((marked->len + TK_TILE_ROWS - 1) / TK_TILE_ROWS, search_piece, keep_lists,
                 &(Search){nearest, tk_tests_of(marked)});
}

void tk_nearest_reach(TkNearest *nearest, guint test, guint32 limit) {
    guint original = tk_keepers_original(nearest->keepers, test);
    nearest->lists[original].test = original;
    nearest->lists[original].limit = MAX(nearest->lists[original].limit, limit);
}

TkNearest *tk_nearest_new(const TkShrunk *shrunk, const guint *ranks, const gboolean *is_keeper) {
    TkNearest *nearest = g_new(TkNearest, 1);
    *nearest = (TkNearest){shrunk, tk_keepers_new(shrunk, ranks, is_keeper),
                           g_new0(TkShortlist, shrunk->elements->test_count)};
    return nearest;
}

void tk_nearest_free(TkNearest *nearest) {
    tk_keepers_free(nearest->keepers);
    g_free(nearest->lists);
    g_free(nearest);
}

/* The position of the keeper with which a list has enough; its length if it has not. */
static guint end_of_stock(const TkNearest *nearest, const TkShortlist *list) {
    guint position = 0;
    for (guint stock = 0; position < list->length; position++) {
        stock += tk_keepers_have(nearest->keepers, list->keepers[TK_TIE_LARGEST][position]);
        if (stock == FULL_STOCK)
            break;
    }
    return position;
}

static gboolean runs_low(const TkNearest *nearest, const TkShortlist *list) {
    return list->length == TK_SHORTLIST_LENGTH && end_of_stock(nearest, list) == list->length;
}

/* Many lists at once are filled much faster than one by one, as each is used up. */
void tk_nearest_drop(TkNearest *nearest, guint keeper) {
    if (!tk_keepers_drop(nearest->keepers, keeper))
        return;
    guint count = nearest->shrunk->elements->test_count;
    g_autofree gboolean *is_marked = g_new0(gboolean, count);
    for (guint test = 0; test < count; test++)
        is_marked[test] = runs_low(nearest, &nearest->lists[test]);
    search_marked(nearest, is_marked);
}

static TkNeighbour first_omitted(const TkNearest *nearest, const TkShortlist *list) {
    if (list->length == TK_SHORTLIST_LENGTH)
        return (TkNeighbour){TK_UNKNOWN_TEST, list->costs[list->length - 1]};
    if (list->limit < nearest->shrunk->totals[list->test])
        return (TkNeighbour){TK_UNKNOWN_TEST, list->limit + 1};
    return (TkNeighbour){TK_NO_TEST, 0};
}

static void read_list(const TkNearest *nearest, guint test, TkTie tie, TkNeighbour *found,
                      guint wanted) {
    const TkShortlist *list = &nearest->lists[tk_keepers_original(nearest->keepers, test)];
    guint count = 0;
    for (guint position = 0; position < list->length && count < wanted; position++) {
        guint keeper = list->keepers[tie][position];
        if (keeper != test && tk_keepers_have(nearest->keepers, keeper))
            found[count++] = (TkNeighbour){keeper, list->costs[position]};
    }
    while (count < wanted)
        found[count++] = first_omitted(nearest, list);
}

void tk_nearest_two(const TkNearest *nearest, guint test, TkNeighbour *two) {
    read_list(nearest, test, TK_TIE_LARGEST, two, 2);
}

TkNeighbour tk_nearest_closest(const TkNearest *nearest, guint test) {
    TkNeighbour closest;
    read_list(nearest, test, TK_TIE_CLOSEST, &closest, 1);
    return closest;
}

guint32 tk_nearest_reverse_cost(const TkNearest *nearest, guint test) {
    const TkShortlist *list = &nearest->lists[tk_keepers_original(nearest->keepers, test)];
    TkNeighbour closest = tk_nearest_closest(nearest, test);
    if (!tk_neighbour_is_known(closest) && list->length < TK_SHORTLIST_LENGTH)
        return 0;
    if (!tk_neighbour_is_known(closest))
        closest.test = list->keepers[TK_TIE_CLOSEST][list->length - 1];
    return nearest->shrunk->totals[closest.test] + closest.cost - nearest->shrunk->totals[test];
}

void tk_nearest_refill(TkNearest *nearest, TkTests tests) {
    g_autofree gboolean *is_marked = g_new0(gboolean, nearest->shrunk->elements->test_count);
    for (guint index = 0; index < tests.count; index++)
        is_marked[tk_keepers_original(nearest->keepers, tests.tests[index])] = TRUE;
    search_marked(nearest, is_marked);
}

/* If it has a full stock, only ties are in doubt, and no keeper beyond that can matter yet. */
void tk_nearest_refill_one(TkNearest *nearest, guint test) {
    TkShortlist *list = &nearest->lists[tk_keepers_original(nearest->keepers, test)];
    guint end = end_of_stock(nearest, list);
    if (end < list->length)
        list->limit = list->costs[end];
    tk_keepers_shortlist(nearest->keepers, list, 1);
}
