/* A test that lacks at most `limit` of another holds, of any of that one's elements that weigh more
 * together, all but `limit`. So it is enough to count through the postings of the rarest. With a
 * few more than the least that will do, a candidate must be met several times, which chance seldom
 * does.
 */
#include "measure/search/prefix_filter.h"

#include "measure/rarity.h"
#include "util/memory.h"

#include <math.h>

enum {
    FEWEST_SPARES = 2,
    MOST_SPARES = 12,
};

#define TIME_OF_POSTING 2.0 /* nanoseconds */

static TkPath chosen_path;

void tk_search_path_choose(TkPath path) {
    chosen_path = path;
}

typedef struct {
    TkHolding elements;
    guint32 weight;
    double postings; /* of all its elements together */
} Prefix;

/* Spare elements are added until no single one is enough to pass, unless they take more time than
 * measuring every posting so far would. */
static Prefix choose_prefix(const TkIndex *index, TkRarest *rarest, guint32 limit) {
    Prefix prefix = {0};
    guint32 heaviest = 0;
    for (guint spares = 0; rarest->left > 0 && spares < MOST_SPARES;) {
        double postings = tk_rarest_next_postings(rarest);
        if (prefix.weight > limit &&
            ((spares >= FEWEST_SPARES && prefix.weight - limit > heaviest) ||
             postings * TIME_OF_POSTING >
                 tk_tile_time_of_pairs(index, 1) * (prefix.postings - rarest->taken.count)))
            break;
        spares += prefix.weight > limit;
        guint32 weight = index->shrunk->weights[tk_rarest_take(rarest)];
        prefix.postings += postings;
        prefix.weight += weight;
        heaviest = MAX(heaviest, weight);
    }
    prefix.elements = rarest->taken;
    return prefix;
}

/* How much of the prefix each test was seen to hold. A sum at or below `floor` stands for 0, so
 * that raising the floor clears them all. */
typedef struct {
    guint32 *sums;
    guint *spare;
    guint size;
    guint32 floor;
} Counter;

static void free_counter(gpointer counter) {
    tk_large_free(((Counter *)counter)->sums);
    g_free(((Counter *)counter)->spare);
    g_free(counter);
}

static Counter *own_counter(guint test_count, guint32 room) {
    static GPrivate own = G_PRIVATE_INIT(free_counter);
    Counter *counter = g_private_get(&own);
    if (counter && counter->size >= test_count && counter->floor < G_MAXUINT32 - room)
        return counter;
    counter = g_new(Counter, 1);
    *counter = (Counter){tk_large_new(test_count, sizeof(guint32)), g_new(guint, test_count + 1),
                         test_count};
    g_private_replace(&own, counter);
    return counter;
}

static void count_postings(const TkIndex *index, TkPrefixQuery query, Prefix prefix,
                           GArray *candidates) {
    Counter *counter = own_counter(index->size, prefix.weight);
    guint32 *sums = counter->sums;
    guint32 floor = counter->floor;
    guint32 enough = floor + prefix.weight - query.limit;
    for (guint place = 0; place < prefix.elements.count; place++) {
        guint32 element = prefix.elements.elements[place];
        guint32 weight = index->shrunk->weights[element];
        TkTests postings = tk_index_postings(index, element, query.first, counter->spare);
        for (guint next = 0; next < postings.count; next++) {
            guint member = postings.tests[next];
            guint32 sum = MAX(sums[member], floor) + weight;
            sums[member] = sum;
            if (G_UNLIKELY(sum - enough < weight) && query.is_wanted[member])
                g_array_append_vals(candidates, &postings.tests[next], 1);
        }
    }
    counter->floor += prefix.weight;
}

/* Quicker than choosing the prefix: the fewest postings that any could have. */
static double fewest_postings(const TkIndex *index, TkHolding row, guint32 limit) {
    float least = G_MAXFLOAT; /* for each unit of weight */
    for (guint place = 0; place < row.count; place++) {
        guint32 element = row.elements[place];
        float weight = (float)MIN(index->shrunk->weights[element], limit + 1);
        float postings = (float)index->counts[element];
        if (postings < least * weight)
            least = postings / weight;
    }
    return (double)least * (limit + 1);
}

gboolean tk_prefix_filter(const TkIndex *index, TkPrefixQuery query, GArray *candidates) {
    const TkShrunk *shrunk = index->shrunk;
    if (chosen_path == TK_PATH_DENSE ||
        query.limit >= shrunk->totals[query.test] - shrunk->universal_weight)
        return FALSE;
    TkHolding row = shrunk->rows[query.test];
    double share_wanted = (double)(index->size - query.first) / MAX(index->size, 1);
    double most_postings = chosen_path == TK_PATH_SPARSE
                               ? INFINITY
                               : query.other_time / 2 / TIME_OF_POSTING / share_wanted;
    if (fewest_postings(index, row, query.limit) > most_postings)
        return FALSE;
    g_auto(TkRarest) rarest = tk_rarest_start(index, row);
    Prefix prefix = choose_prefix(index, &rarest, query.limit);
    if (prefix.postings > most_postings)
        return FALSE;
    guint before = candidates->len;
    count_postings(index, query, prefix, candidates);
    return chosen_path == TK_PATH_SPARSE ||
           tk_tile_time_of_pairs(index, candidates->len - before) < query.other_time;
}
