#include "advise/keepers.h"

#include "measure/gather.h"
#include "measure/search/copies.h"
#include "measure/search/prefix_filter.h"
#include "measure/search/scan.h"

#include <string.h>

struct TkKeepers {
    const TkShrunk *shrunk;
    const guint *ranks;
    guint *original_of;
    gboolean *is_keeper;
    /* The keepers of each original are chained by rank. */
    guint *best;
    guint *worse;
    guint *better;
    GArray *originals;
    GArray *members;
    guint *places;        /* for each original: where it is, or would be, among the members */
    gboolean *has_keeper; /* these two for each member */
    guint32 *totals;
    /* For each panel: the keeper that won each kind of tie there, when the index was made. */
    guint (*champions)[TK_TIE_COUNT];
    guint idle_members;
    TkIndex *index;
};

static gboolean wins_tie(const TkKeepers *keepers, TkTie tie, guint first, guint second) {
    const guint32 *totals = keepers->shrunk->totals;
    if (totals[first] != totals[second])
        return (totals[first] < totals[second]) == (tie == TK_TIE_CLOSEST);
    return keepers->ranks[first] < keepers->ranks[second];
}

/* Returns whether it got in. */
static gboolean offer(const TkKeepers *keepers, TkShortlist *list, guint keeper, guint32 cost) {
    guint end = list->length;
    while (end > 0 && list->costs[end - 1] > cost)
        end--;
    guint length = MIN(list->length + 1, TK_SHORTLIST_LENGTH);
    gboolean is_in = FALSE;
    for (TkTie tie = 0; tie < TK_TIE_COUNT; tie++) {
        guint *order = list->keepers[tie];
        guint position = end;
        while (position > 0 && list->costs[position - 1] == cost &&
               wins_tie(keepers, tie, keeper, order[position - 1]))
            position--;
        if (position == TK_SHORTLIST_LENGTH)
            continue;
        memmove(order + position + 1, order + position, (length - 1 - position) * sizeof *order);
        order[position] = keeper;
        is_in = TRUE;
    }
    if (end < TK_SHORTLIST_LENGTH) {
        memmove(list->costs + end + 1, list->costs + end, (length - 1 - end) * sizeof *list->costs);
        list->costs[end] = cost;
    }
    list->length = length;
    return is_in;
}

/* What it takes to get into a list: a lower cost, or this one and a total outside the range. */
typedef struct {
    guint32 cost;
    guint32 low_total;
    guint32 high_total;
} Bar;

static Bar bar_of(const TkKeepers *keepers, const TkShortlist *list) {
    const guint last = TK_SHORTLIST_LENGTH - 1;
    if (list->length <= last)
        return (Bar){list->limit, 0, 0};
    return (Bar){list->costs[last], keepers->shrunk->totals[list->keepers[TK_TIE_CLOSEST][last]],
                 keepers->shrunk->totals[list->keepers[TK_TIE_LARGEST][last]]};
}

/* `members` is NULL for a run from `first` on. Returns the most that a keeper may now cost. */
static guint32 offer_members(const TkKeepers *keepers, TkShortlist *list, const guint *members,
                             guint first, guint count, const guint32 *shared) {
    guint32 total = keepers->shrunk->totals[list->test];
    Bar bar = bar_of(keepers, list);
    for (guint position = 0; position < count; position++) {
        guint32 cost = total - shared[position];
        if (G_LIKELY(cost > bar.cost))
            continue;
        guint member = members ? members[position] : first + position;
        if (!keepers->has_keeper[member] ||
            (cost == bar.cost && keepers->totals[member] > bar.low_total &&
             keepers->totals[member] < bar.high_total))
            continue;
        guint keeper = keepers->best[g_array_index(keepers->members, guint, member)];
        while (keeper != TK_NO_TEST && offer(keepers, list, keeper, cost))
            keeper = keepers->worse[keeper];
        bar = bar_of(keepers, list);
    }
    return bar.cost;
}

/* Lists that are filled together. */
typedef struct {
    const TkKeepers *keepers;
    guint count;
    TkShortlist *lists[TK_TILE_ROWS];
    guint tests[TK_TILE_ROWS];
    guint32 limits[TK_TILE_ROWS];
} Batch;

static void join(Batch *batch, TkShortlist *list) {
    batch->lists[batch->count] = list;
    batch->tests[batch->count] = list->test;
    batch->limits[batch->count++] = list->limit;
}

static guint32 offer_panel(guint row, guint first, guint count, const guint32 *shared,
                           gpointer data) {
    const Batch *batch = data;
    return offer_members(batch->keepers, batch->lists[row], NULL, first, count, shared);
}

static gboolean wants_panel(guint row, guint panel, guint32 least_lack, gpointer data) {
    const guint last = TK_SHORTLIST_LENGTH - 1;
    const Batch *batch = data;
    const TkShortlist *list = batch->lists[row];
    gboolean is_wanted = list->length <= last || least_lack < list->costs[last];
    for (TkTie tie = 0; !is_wanted && tie < TK_TIE_COUNT; tie++)
        is_wanted = wins_tie(batch->keepers, tie, batch->keepers->champions[panel][tie],
                             list->keepers[tie][last]);
    return is_wanted;
}

/* Like tests have much the same candidates, and measuring several costs little more than one. */
static void offer_candidates(Batch *batch, GArray *candidates) {
    tk_tests_sort(candidates);
    g_autofree guint32 *shared = g_new(guint32, (gsize)batch->count * candidates->len + 1);
    TkTests members = tk_tests_of(candidates);
    tk_tile(batch->keepers->index, (TkTests){batch->tests, batch->count}, members, shared);
    for (gsize row = 0; row < batch->count; row++)
        offer_members(batch->keepers, batch->lists[row], members.tests, 0, members.count,
                      shared + row * members.count);
}

void tk_keepers_shortlist(const TkKeepers *keepers, TkShortlist *lists, guint count) {
    Batch filtered = {keepers};
    Batch scanned = {keepers};
    g_autoptr(GArray) candidates = g_array_new(FALSE, FALSE, sizeof(guint));
    for (TkShortlist *list = lists; list < lists + count; list++) {
        TkPrefixQuery query = {list->test, list->limit, 0, keepers->has_keeper,
                               tk_scan_time(keepers->index, list->test)};
        guint before = candidates->len;
        gboolean is_filtered = tk_prefix_filter(keepers->index, query, candidates);
        if (!is_filtered)
            g_array_set_size(candidates, before);
        list->length = 0;
        join(is_filtered ? &filtered : &scanned, list);
    }
    offer_candidates(&filtered, candidates);
    if (scanned.count > 0)
        tk_scan(keepers->index, (TkTests){scanned.tests, scanned.count}, scanned.limits,
                keepers->places[scanned.tests[0]],
                (TkScanVisitor){offer_panel, wants_panel, &scanned});
}

static void find_champions(TkKeepers *keepers) {
    for (guint member = 0; member < keepers->members->len; member++) {
        guint keeper = keepers->best[g_array_index(keepers->members, guint, member)];
        guint *champions = keepers->champions[member / TK_PANEL_TESTS];
        for (TkTie tie = 0; tie < TK_TIE_COUNT; tie++) {
            if (member % TK_PANEL_TESTS == 0 || wins_tie(keepers, tie, keeper, champions[tie]))
                champions[tie] = keeper;
        }
    }
}

static void make_index(TkKeepers *keepers) {
    g_clear_pointer(&keepers->index, tk_index_free);
    g_array_set_size(keepers->members, 0);
    for (guint position = 0; position < keepers->originals->len; position++) {
        guint original = g_array_index(keepers->originals, guint, position);
        keepers->places[original] = keepers->members->len;
        keepers->has_keeper[keepers->members->len] = TRUE;
        keepers->totals[keepers->members->len] = keepers->shrunk->totals[original];
        if (keepers->best[original] != TK_NO_TEST)
            g_array_append_val(keepers->members, original);
    }
    keepers->idle_members = 0;
    find_champions(keepers);
    keepers->index = tk_index_new(keepers->shrunk, keepers->members);
}

static void chain_keepers(TkKeepers *keepers, guint count) {
    g_autofree guint *by_rank = g_new0(guint, count);
    for (guint test = 0; test < count; test++) {
        by_rank[keepers->ranks[test]] = test;
        keepers->best[test] = keepers->better[test] = TK_NO_TEST;
    }
    for (guint rank = count; rank-- > 0;) {
        guint test = by_rank[rank];
        guint *best = &keepers->best[keepers->original_of[test]];
        if (!keepers->is_keeper[test])
            continue;
        if (*best != TK_NO_TEST)
            keepers->better[*best] = test;
        keepers->worse[test] = *best;
        *best = test;
    }
    /* The better ones first, so that a scan meets the winners of ties early. */
    for (guint rank = 0; rank < count; rank++) {
        guint original = keepers->original_of[by_rank[rank]];
        if (keepers->best[original] == by_rank[rank])
            g_array_append_val(keepers->originals, original);
    }
}

TkKeepers *tk_keepers_new(const TkShrunk *shrunk, const guint *ranks, const gboolean *is_keeper) {
    guint count = shrunk->elements->test_count;
    TkKeepers *keepers = g_new(TkKeepers, 1);
    *keepers = (TkKeepers){shrunk,
                           ranks,
                           tk_copies_find(shrunk->elements),
                           g_memdup2(is_keeper, count * sizeof *is_keeper),
                           g_new0(guint, count),
                           g_new0(guint, count),
                           g_new0(guint, count),
                           g_array_new(FALSE, FALSE, sizeof(guint)),
                           g_array_new(FALSE, FALSE, sizeof(guint)),
                           g_new0(guint, count),
                           g_new0(gboolean, count + 1),
                           g_new0(guint32, count + 1),
                           g_malloc0_n(count / TK_PANEL_TESTS + 1, sizeof *keepers->champions)};
    chain_keepers(keepers, count);
    tk_gather(shrunk, keepers->originals);
    make_index(keepers);
    return keepers;
}

void tk_keepers_free(TkKeepers *keepers) {
    tk_index_free(keepers->index);
    g_free(keepers->original_of);
    g_free(keepers->is_keeper);
    g_free(keepers->best);
    g_free(keepers->worse);
    g_free(keepers->better);
    g_array_unref(keepers->originals);
    g_array_unref(keepers->members);
    g_free(keepers->places);
    g_free(keepers->has_keeper);
    g_free(keepers->totals);
    g_free(keepers->champions);
    g_free(keepers);
}

gboolean tk_keepers_have(const TkKeepers *keepers, guint test) {
    return keepers->is_keeper[test];
}

guint tk_keepers_original(const TkKeepers *keepers, guint test) {
    return keepers->original_of[test];
}

const GArray *tk_keepers_originals(const TkKeepers *keepers) {
    return keepers->originals;
}

gboolean tk_keepers_drop(TkKeepers *keepers, guint test) {
    guint original = keepers->original_of[test];
    guint worse = keepers->worse[test];
    guint better = keepers->better[test];
    keepers->is_keeper[test] = FALSE;
    *(better == TK_NO_TEST ? &keepers->best[original] : &keepers->worse[better]) = worse;
    if (worse != TK_NO_TEST)
        keepers->better[worse] = better;
    if (keepers->best[original] != TK_NO_TEST)
        return FALSE;
    keepers->has_keeper[keepers->places[original]] = FALSE;
    if (++keepers->idle_members <= keepers->members->len / 2)
        return FALSE;
    make_index(keepers);
    return TRUE;
}
