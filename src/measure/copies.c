#include "measure/copies.h"

#include <string.h>

typedef struct {
    const TkHolding *holding;
    guint hash;
} Key;

static guint64 hash_element(guint32 element) {
    const guint64 golden_ratio = G_GUINT64_CONSTANT(0x9e3779b97f4a7c15);
    guint64 mixed = (element + G_GUINT64_CONSTANT(1)) * golden_ratio;
    return (mixed ^ mixed >> 32) * golden_ratio;
}

static guint hash_of(const TkHolding *holding) {
    guint64 sum = 0;
    for (guint index = 0; index < holding->count; index++)
        sum += hash_element(holding->elements[index]);
    return (guint)(sum >> 32);
}

static guint hash_key(gconstpointer key) {
    return ((const Key *)key)->hash;
}

static gboolean are_equal_keys(gconstpointer first, gconstpointer second) {
    const TkHolding *left = ((const Key *)first)->holding;
    const TkHolding *right = ((const Key *)second)->holding;
    return left->count == right->count &&
           (left->count == 0 ||
            memcmp(left->elements, right->elements, left->count * sizeof(guint32)) == 0);
}

guint *tk_copies_find(const TkElements *elements) {
    g_autofree Key *keys = g_new(Key, elements->test_count);
#pragma omp parallel for if (tk_elements_want_threads(elements))
    for (guint test = 0; test < elements->test_count; test++)
        keys[test] = (Key){&elements->of_test[test], hash_of(&elements->of_test[test])};
    guint *originals = g_new(guint, elements->test_count + 1);
    g_autoptr(GHashTable) seen = g_hash_table_new(hash_key, are_equal_keys);
    for (guint test = 0; test < elements->test_count; test++) {
        const Key *earlier = g_hash_table_lookup(seen, &keys[test]);
        originals[test] = earlier ? (guint)(earlier - keys) : test;
        if (!earlier)
            g_hash_table_add(seen, &keys[test]);
    }
    return originals;
}

enum {
    SKETCH_BUCKETS = 16,
    SKETCH_BITS = 4, /* from each */
};

typedef struct {
    guint64 sketch;
    guint test;
} Sketched;

/* Elements are dealt into buckets by a hash. Like tests mostly agree on the least of each. */
static guint64 sketch_of(const TkShrunk *shrunk, guint test) {
    guint32 least[SKETCH_BUCKETS];
    memset(least, G_MAXUINT8, sizeof least);
    TkHolding row = shrunk->rows[test];
    for (guint index = 0; index < row.count; index++) {
        guint32 hash = shrunk->weights[row.elements[index]] > 0
                           ? (guint32)(hash_element(row.elements[index]) >> 32)
                           : G_MAXUINT32;
        least[hash % SKETCH_BUCKETS] = MIN(least[hash % SKETCH_BUCKETS], hash);
    }
    guint64 sketch = 0;
    for (guint bucket = 0; bucket < SKETCH_BUCKETS; bucket++)
        sketch = sketch << SKETCH_BITS | least[bucket] / SKETCH_BUCKETS % (1 << SKETCH_BITS);
    return sketch;
}

static int compare_sketches(gconstpointer first, gconstpointer second) {
    guint64 left = ((const Sketched *)first)->sketch;
    guint64 right = ((const Sketched *)second)->sketch;
    return (left > right) - (left < right);
}

void tk_copies_gather(const TkShrunk *shrunk, GArray *tests) {
    g_autoptr(GArray) sketched = g_array_new(FALSE, FALSE, sizeof(Sketched));
    g_array_set_size(sketched, tests->len);
#pragma omp parallel for if (tk_elements_want_threads(shrunk->elements))
    for (guint index = 0; index < tests->len; index++) {
        guint test = g_array_index(tests, guint, index);
        g_array_index(sketched, Sketched, index) = (Sketched){sketch_of(shrunk, test), test};
    }
    g_array_sort(sketched, compare_sketches);
    for (guint index = 0; index < tests->len; index++)
        g_array_index(tests, guint, index) = g_array_index(sketched, Sketched, index).test;
}
