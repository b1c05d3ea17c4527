/* A test that lacks at most `limit` of another holds, of any of that one's elements that weigh more
 * together, all but `limit`. So it is enough to count through the holders of the rarest. With a few
 * more than the least that will do, a candidate must be met several times, which chance seldom
 * does.
 */
#include "measure/sieve.h"

#include "measure/rarity.h"
#include "suite/memory.h"

#include <math.h>

enum {
    FEWEST_SPARES = 2,
    MOST_SPARES = 12,
};

#define TIME_OF_HOLDER 2.0 /* nanoseconds */

static TkPath chosen_path;

void tk_sieve_choose(TkPath path) {
    chosen_path = path;
}

typedef struct {
    TkHolding elements;
    guint32 weight;
    double holders; /* of all its elements together */
} Prefix;

/* Spare elements are added until no single one is enough to pass, unless they take more time than
 * measuring every holder so far would. */
static Prefix choose_prefix(const TkIndex *index, TkRarest *rarest, guint32 limit) {
    Prefix prefix = {0};
    guint32 heaviest = 0;
    for (guint spares = 0; rarest->left > 0 && spares < MOST_SPARES;) {
        double holders = tk_rarest_next_holders(rarest);
        if (prefix.weight > limit &&
            ((spares >= FEWEST_SPARES && prefix.weight - limit > heaviest) ||
             holders * TIME_OF_HOLDER >
                 tk_tile_time_of_pairs(index, 1) * (prefix.holders - rarest->taken.count)))
            break;
        spares += prefix.weight > limit;
        guint32 weight = index->shrunk->weights[tk_rarest_take(rarest)];
        prefix.holders += holders;
        prefix.weight += weight;
        heaviest = MAX(heaviest, weight);
    }
    prefix.elements = rarest->taken;
    return prefix;
}

/* How much of the prefix each test was seen to hold. A tally at or below `floor` stands for 0, so
 * that raising the floor clears them all. */
typedef struct {
    guint32 *tallies;
    guint *spare;
    guint size;
    guint32 floor;
} Counter;

static void free_counter(gpointer counter) {
    tk_large_free(((Counter *)counter)->tallies);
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

static void count_holders(const TkIndex *index, TkSieveQuery query, Prefix prefix,
                          GArray *candidates) {
    Counter *counter = own_counter(index->size, prefix.weight);
    guint32 *tallies = counter->tallies;
    guint32 floor = counter->floor;
    guint32 enough = floor + prefix.weight - query.limit;
    for (guint place = 0; place < prefix.elements.count; place++) {
        guint32 element = prefix.elements.elements[place];
        guint32 weight = index->shrunk->weights[element];
        TkTests holders = tk_index_holders(index, element, query.first, counter->spare);
        for (guint next = 0; next < holders.count; next++) {
            guint member = holders.tests[next];
            guint32 tally = MAX(tallies[member], floor) + weight;
            tallies[member] = tally;
            if (G_UNLIKELY(tally - enough < weight) && query.is_wanted[member])
                g_array_append_vals(candidates, &holders.tests[next], 1);
        }
    }
    counter->floor += prefix.weight;
}

/* Quicker than choosing the prefix: the fewest holders that any could have. */
static double fewest_holders(const TkIndex *index, TkHolding row, guint32 limit) {
    float least = G_MAXFLOAT; /* for each unit of weight */
    for (guint place = 0; place < row.count; place++) {
        guint32 element = row.elements[place];
        float weight = (float)MIN(index->shrunk->weights[element], limit + 1);
        float holders = (float)index->counts[element];
        if (holders < least * weight)
            least = holders / weight;
    }
    return (double)least * (limit + 1);
}

gboolean tk_sieve(const TkIndex *index, TkSieveQuery query, GArray *candidates) {
    const TkShrunk *shrunk = index->shrunk;
    if (chosen_path == TK_PATH_DENSE ||
        query.limit >= shrunk->totals[query.test] - shrunk->universal_weight)
        return FALSE;
    TkHolding row = shrunk->rows[query.test];
    double share_wanted = (double)(index->size - query.first) / MAX(index->size, 1);
    double most_holders = chosen_path == TK_PATH_SPARSE
                              ? INFINITY
                              : query.other_time / 2 / TIME_OF_HOLDER / share_wanted;
    if (fewest_holders(index, row, query.limit) > most_holders)
        return FALSE;
    g_auto(TkRarest) rarest = tk_rarest_start(index, row);
    Prefix prefix = choose_prefix(index, &rarest, query.limit);
    if (prefix.holders > most_holders)
        return FALSE;
    guint before = candidates->len;
    count_holders(index, query, prefix, candidates);
    return chosen_path == TK_PATH_SPARSE ||
           tk_tile_time_of_pairs(index, candidates->len - before) < query.other_time;
}
