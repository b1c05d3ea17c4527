#include "measure/search/copies.h"

#include <string.h>

typedef struct {
    const TkHolding *holding;
    guint hash;
} Key;

static guint hash_of(const TkHolding *holding) {
    guint64 sum = 0;
    for (guint index = 0; index < holding->count; index++)
        sum += tk_element_hash(holding->elements[index]);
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
