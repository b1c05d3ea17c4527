#include "measure/shrink.h"

#include <string.h>

/* Elements that no test so far has told apart. */
typedef struct {
    guint32 size;
    guint32 held; /* how many of them the test in hand has */
    guint32 heir; /* where those go */
} Group;

typedef struct {
    guint32 *group_of;
    Group *groups;
    guint32 group_count;
} Partition;

/* Splits each group that a test holds only part of. */
static void refine(Partition *partition, const guint32 *held, guint count) {
    for (guint index = 0; index < count; index++)
        partition->groups[partition->group_of[held[index]]].held++;
    for (guint index = 0; index < count; index++) {
        guint32 *number = &partition->group_of[held[index]];
        Group *group = &partition->groups[*number];
        if (group->held == group->size) {
            group->heir = *number;
        } else if (group->held > 0) {
            group->heir = partition->group_count++;
            group->size -= group->held;
            partition->groups[group->heir].size = group->held;
        }
        group->held = 0;
        *number = group->heir;
    }
}

guint32 *tk_shrink_elements(const TkElements *elements) {
    guint32 element_count = tk_elements_count(elements);
    g_autofree Group *groups = g_new0(Group, element_count + 1);
    Partition partition = {g_new0(guint32, element_count + 1), groups, 1};
    groups[0].size = element_count;
    for (guint test = 0; test < elements->test_count && partition.group_count < element_count;
         test++) {
        guint count = 0;
        const guint32 *held = tk_elements_of(elements, test, &count);
        refine(&partition, held, count);
    }
    for (guint32 element = element_count; element-- > 0;)
        groups[partition.group_of[element]].heir = element;
    for (guint32 element = 0; element < element_count; element++)
        partition.group_of[element] = groups[partition.group_of[element]].heir;
    return partition.group_of;
}

typedef struct {
    const TkHolding *holding;
    guint hash;
} Key;

static guint hash_of(const TkHolding *holding) {
    const guint64 golden_ratio = G_GUINT64_CONSTANT(0x9e3779b97f4a7c15);
    guint64 sum = 0;
    for (guint index = 0; index < holding->count; index++) {
        guint64 mixed = (holding->elements[index] + G_GUINT64_CONSTANT(1)) * golden_ratio;
        sum += (mixed ^ mixed >> 32) * golden_ratio;
    }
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

guint *tk_shrink_tests(const TkElements *elements) {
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
