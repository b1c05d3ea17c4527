/* Sorting by a sketch keeps small families together. From a large one it scatters enough outliers
 * to spoil the panels of all others, so a test that is near one of a sample of pivots follows that.
 */
#include "measure/gather.h"

#include "measure/search/tiles.h"

#include <string.h>

enum {
    SKETCH_BUCKETS = 16,
    SKETCH_BITS = 4, /* from each */
    TESTS_PER_PIVOT = 384,
    MOST_PIVOTS = 8192,
    FEWEST_PIVOTS = 8,
    TRIAL_SIZE = 64, /* tiles, of which some share must find a pivot */
    LEAST_SHARE = 2,
};

#define FURTHEST_FROM_PIVOT 0.25 /* by the weighted Jaccard distance */

typedef struct {
    guint64 lead; /* the sketch of its pivot, or its own */
    guint pivot;
    guint test;
    guint64 sketch;
    guint32 total;
} Entry;

/* Elements are dealt into buckets by a hash. Like tests mostly agree on the least of each. One
 * that no other test holds makes it like none. */
static guint64 sketch_of(const TkShrunk *shrunk, const guint8 *is_shared, guint test) {
    guint32 least[SKETCH_BUCKETS];
    memset(least, G_MAXUINT8, sizeof least);
    TkHolding row = shrunk->rows[test];
    for (guint index = 0; index < row.count; index++) {
        guint32 hash = is_shared[row.elements[index]]
                           ? (guint32)(tk_element_hash(row.elements[index]) >> 32)
                           : G_MAXUINT32;
        least[hash % SKETCH_BUCKETS] = MIN(least[hash % SKETCH_BUCKETS], hash);
    }
    guint64 sketch = 0;
    for (guint bucket = 0; bucket < SKETCH_BUCKETS; bucket++)
        sketch = sketch << SKETCH_BITS | least[bucket] / SKETCH_BUCKETS % (1 << SKETCH_BITS);
    return sketch;
}

static int compare_entries(gconstpointer first, gconstpointer second) {
    const Entry *left = first;
    const Entry *right = second;
    if (left->lead != right->lead)
        return left->lead < right->lead ? -1 : 1;
    if (left->pivot != right->pivot)
        return left->pivot < right->pivot ? -1 : 1;
    if (left->sketch != right->sketch)
        return left->sketch < right->sketch ? -1 : 1;
    return (left->total > right->total) - (left->total < right->total);
}

typedef struct {
    TkTests tests;
    Entry *entries;
    TkIndex *pivots;
    guint32 *totals; /* these two for each pivot */
    guint64 *sketches;
} Work;

/* For one tile of tests. Returns how many of them have a pivot. */
static guint follow_pivots(const Work *work, guint first) {
    const TkShrunk *shrunk = work->pivots->shrunk;
    guint count = work->pivots->size;
    TkTests rows = tk_tests_slice(work->tests, first, TK_TILE_ROWS);
    g_autofree guint32 *tile = g_new(guint32, (gsize)rows.count * count);
    tk_tile_run(work->pivots, rows, 0, count, tile);
    guint followers = 0;
    for (gsize row = 0; row < rows.count; row++) {
        const guint32 *shared = tile + row * count;
        guint32 total = shrunk->totals[rows.tests[row]];
        guint32 least = G_MAXUINT32;
        guint best = 0;
        for (guint pivot = 0; pivot < count; pivot++) {
            guint32 apart = total + work->totals[pivot] - 2 * shared[pivot];
            if (__builtin_expect_with_probability(apart < least, 0, 1)) {
                least = apart;
                best = pivot;
            }
        }
        if (least > FURTHEST_FROM_PIVOT * (least + shared[best] - shrunk->universal_weight))
            continue;
        work->entries[first + row].lead = work->sketches[best];
        work->entries[first + row].pivot = best;
        followers++;
    }
    return followers;
}

static void find_pivots(const TkShrunk *shrunk, TkTests tests, Entry *entries) {
    guint count = MIN(tests.count / TESTS_PER_PIVOT, MOST_PIVOTS);
    if (count < FEWEST_PIVOTS)
        return;
    g_autoptr(GArray) pivots = g_array_new(FALSE, FALSE, sizeof(guint));
    g_autofree guint32 *totals = g_new(guint32, count);
    g_autofree guint64 *sketches = g_new(guint64, count);
    for (guint pivot = 0; pivot < count; pivot++) {
        const Entry *entry = &entries[(gsize)pivot * tests.count / count];
        g_array_append_val(pivots, entry->test);
        totals[pivot] = shrunk->totals[entry->test];
        sketches[pivot] = entry->sketch;
    }
    g_autoptr(TkIndex) index = tk_index_new(shrunk, pivots);
    Work work = {tests, entries, index, totals, sketches};
    guint followers = 0;
    for (gsize trial = 0; trial < TRIAL_SIZE; trial++)
        followers += follow_pivots(&work, (guint)(trial * tests.count / TRIAL_SIZE));
    if (followers < TRIAL_SIZE * TK_TILE_ROWS / LEAST_SHARE)
        return;
#pragma omp parallel for schedule(dynamic, 16)
    for (guint first = 0; first < tests.count; first += TK_TILE_ROWS)
        follow_pivots(&work, first);
}

static void sort_by_entries(GArray *tests, GArray *entries) {
    g_array_sort(entries, compare_entries);
    for (guint index = 0; index < tests->len; index++)
        g_array_index(tests, guint, index) = g_array_index(entries, Entry, index).test;
}

/* For each element, whether it has weight and several of the tests hold it. */
static guint8 *find_shared(const TkShrunk *shrunk, TkTests tests) {
    guint32 element_count = tk_elements_count(shrunk->elements);
    g_autofree guint8 *is_held = g_new0(guint8, element_count + 1);
    guint8 *is_shared = g_new0(guint8, element_count + 1);
    for (guint index = 0; index < tests.count; index++) {
        TkHolding row = shrunk->rows[tests.tests[index]];
        for (guint place = 0; place < row.count; place++) {
            is_shared[row.elements[place]] = is_held[row.elements[place]];
            is_held[row.elements[place]] = TRUE;
        }
    }
    for (guint32 element = 0; element < element_count; element++)
        is_shared[element] &= shrunk->weights[element] > 0;
    return is_shared;
}

void tk_gather(const TkShrunk *shrunk, GArray *tests) {
    g_autofree guint8 *is_shared = find_shared(shrunk, tk_tests_of(tests));
    g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(Entry));
    g_array_set_size(entries, tests->len);
#pragma omp parallel for if (tk_elements_want_threads(shrunk->elements))
    for (guint index = 0; index < tests->len; index++) {
        guint test = g_array_index(tests, guint, index);
        guint64 sketch = sketch_of(shrunk, is_shared, test);
        g_array_index(entries, Entry, index) =
            (Entry){sketch, 0, test, sketch, shrunk->totals[test]};
    }
    /* Evenly spaced in this order, the pivots miss few large families. */
    sort_by_entries(tests, entries);
    find_pivots(shrunk, tk_tests_of(tests), (void *)entries->data);
    sort_by_entries(tests, entries);
}
