/* A test that lacks at most `limit` of another holds, of any of that one's elements that weigh more
 * together, all but `limit`. So it is enough to count through the holders of the rarest. With a few
 * more than the least that will do, a candidate must be met several times, which chance seldom
 * does.
 */
#include "measure/sieve.h"

#include "suite/memory.h"

enum {
    SPARE_ELEMENTS = 2
};

#define TIME_OF_HOLDER 2.0 /* nanoseconds */

static TkPath chosen_path;

void tk_sieve_choose(TkPath path) {
    chosen_path = path;
}

/* A test's leaders, as a heap of their numbers of holders above their own numbers. */
typedef struct {
    guint64 *keys;
    guint count;
} Rarest;

static void sink(Rarest *heap, guint position) {
    guint64 key = heap->keys[position];
    for (guint child = 2 * position + 1; child < heap->count; child = 2 * position + 1) {
        child += child + 1 < heap->count && heap->keys[child + 1] < heap->keys[child];
        if (key < heap->keys[child])
            break;
        heap->keys[position] = heap->keys[child];
        position = child;
    }
    heap->keys[position] = key;
}

static Rarest order_by_rarity(const TkOverlap *overlap, TkHolding row, guint64 *keys) {
    Rarest heap = {keys, 0};
    for (guint index = 0; index < row.count; index++) {
        guint32 element = row.elements[index];
        keys[heap.count] = (guint64)overlap->holders->counts[element] << 32 | element;
        heap.count += overlap->weights[element] > 0;
    }
    for (guint position = heap.count / 2; position-- > 0;)
        sink(&heap, position);
    return heap;
}

/* It stays in `keys`, just past the heap. */
static guint32 take_rarest(Rarest *heap) {
    guint64 key = heap->keys[0];
    heap->keys[0] = heap->keys[--heap->count];
    sink(heap, 0);
    heap->keys[heap->count] = key;
    return (guint32)key;
}

typedef struct {
    const guint64 *keys;
    guint count;
    guint32 weight;
    double holders; /* of all its elements together */
} Prefix;

static Prefix choose_prefix(const TkOverlap *overlap, Rarest heap, guint32 limit) {
    Prefix prefix = {0};
    for (guint spares = 0; heap.count > 0 && spares < SPARE_ELEMENTS; prefix.count++) {
        double holders = (double)(heap.keys[0] >> 32);
        if (prefix.weight > limit && spares++ < SPARE_ELEMENTS &&
            holders * TIME_OF_HOLDER >
                tk_overlap_time_of_pairs(overlap, 1) * (prefix.holders - prefix.count))
            break;
        prefix.holders += holders;
        prefix.weight += overlap->weights[take_rarest(&heap)];
    }
    prefix.keys = heap.keys + heap.count;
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
    if (counter && counter->size >= test_count && counter->floor <= G_MAXUINT32 - room)
        return counter;
    counter = g_new(Counter, 1);
    *counter = (Counter){tk_large_new(test_count, sizeof(guint32)), g_new(guint, test_count + 1),
                         test_count};
    g_private_replace(&own, counter);
    return counter;
}

static void count_holders(const TkOverlap *overlap, TkSieveQuery query, Prefix prefix,
                          GArray *candidates) {
    Counter *counter = own_counter(overlap->elements->test_count, prefix.weight);
    guint32 *tallies = counter->tallies;
    guint32 floor = counter->floor;
    guint32 enough = floor + prefix.weight - query.limit;
    for (guint index = 0; index < prefix.count; index++) {
        guint32 element = (guint32)prefix.keys[index];
        guint32 weight = overlap->weights[element];
        TkTests holders = tk_holders_of(overlap->holders, element, query.first, counter->spare);
        for (guint place = 0; place < holders.count; place++) {
            guint test = holders.tests[place];
            guint32 tally = MAX(tallies[test], floor) + weight;
            tallies[test] = tally;
            if (G_UNLIKELY(tally >= enough) && tally - weight < enough && query.is_wanted[test])
                g_array_append_val(candidates, test);
        }
    }
    counter->floor += prefix.weight;
}

gboolean tk_sieve(const TkOverlap *overlap, TkSieveQuery query, GArray *candidates) {
    if (chosen_path == TK_PATH_DENSE ||
        query.limit >= tk_overlap_total(overlap, query.test) - overlap->universal_weight)
        return FALSE;
    TkHolding row = overlap->rows[query.test];
    g_autofree guint64 *keys = g_new0(guint64, row.count + 1);
    Prefix prefix = choose_prefix(overlap, order_by_rarity(overlap, row, keys), query.limit);
    guint test_count = overlap->elements->test_count;
    double dense_time = tk_overlap_time_of_run(overlap, query.test, test_count - query.first);
    double time = prefix.holders * TIME_OF_HOLDER * (test_count - query.first) / test_count;
    if (chosen_path == TK_PATH_QUICKEST && time > dense_time / 2)
        return FALSE;
    guint before = candidates->len;
    count_holders(overlap, query, prefix, candidates);
    return chosen_path == TK_PATH_SPARSE ||
           tk_overlap_time_of_pairs(overlap, candidates->len - before) < dense_time;
}

/* Like tests most likely agree on the element with the least hash. */
static guint32 least_hash(const TkOverlap *overlap, guint test) {
    const guint32 golden_ratio = 0x9e3779b1;
    TkHolding row = overlap->rows[test];
    guint32 least = G_MAXUINT32;
    for (guint index = 0; index < row.count; index++) {
        const gsize *list = &overlap->holders->first_listed[row.elements[index]];
        if (list[1] > list[0] + 1)
            least = MIN(least, row.elements[index] * golden_ratio);
    }
    return least;
}

void tk_sieve_order(const TkOverlap *overlap, GArray *tests) {
    g_autoptr(GArray) items = g_array_set_size(tk_items_new(), tests->len);
#pragma omp parallel for if (tk_elements_want_threads(overlap->elements))
    for (guint index = 0; index < tests->len; index++) {
        guint test = g_array_index(tests, guint, index);
        g_array_index(items, TkItem, index) =
            (TkItem){(guint64)least_hash(overlap, test) << 32 | test, 1};
    }
    g_autoptr(TkFeatureSet) sorted = tk_feature_set_new(items);
    for (guint index = 0; index < sorted->size; index++)
        g_array_index(tests, guint, index) = (guint)sorted->features[index];
}
