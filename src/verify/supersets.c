#include "verify/supersets.h"

#include "advise/eligibility.h"
#include "measure/search/copies.h"
#include "util/stage.h"

enum {
    MOST_MEASURED = 64
};

typedef struct {
    guint size; /* in blocks, arcs and kinds */
    gboolean is_precious;
    guint64 weight; /* of all its elements */
    guint rank;
    /* Of those, the one that the fewest tests have. */
    guint32 rarest;
    guint best_twin; /* of the tests with the same elements, the last to be judged */
} Traits;

struct TkSupersets {
    const TkSuite *suite;
    const TkElements *elements;
    Traits *traits;
    GArray *order;
    guint *first_peers;
    GHashTable *holders; /* for each rarest feature, a GArray of tests: the last judged first */
};

static int compare_turns(gconstpointer first, gconstpointer second, gpointer traits) {
    const Traits *left = (const Traits *)traits + *(const guint *)first;
    const Traits *right = (const Traits *)traits + *(const guint *)second;
    if (left->size != right->size)
        return left->size > right->size ? -1 : 1;
    if (left->is_precious != right->is_precious)
        return left->is_precious ? 1 : -1;
    if (left->weight != right->weight)
        return left->weight < right->weight ? -1 : 1;
    return (left->rank < right->rank) - (left->rank > right->rank);
}

static guint64 weigh(const TkElements *elements, guint test) {
    guint64 weight = 0;
    guint count = 0;
    for (const guint32 *held = tk_elements_of(elements, test, &count); count > 0; count--)
        weight += tk_elements_weight(elements, *held++);
    return weight;
}

static guint32 find_rarest(const TkElements *features, const guint32 *holder_counts, guint test) {
    guint count = 0;
    const guint32 *held = tk_elements_of(features, test, &count);
    guint32 rarest = count > 0 ? held[0] : G_MAXUINT32;
    for (guint index = 1; index < count; index++)
        rarest = holder_counts[held[index]] < holder_counts[rarest] ? held[index] : rarest;
    return rarest;
}

static void list_holders(TkSupersets *supersets, const TkElements *features) {
    g_autofree GArray **lists = g_new0(GArray *, tk_elements_count(features) + 1);
    const GArray *order = supersets->order;
    for (guint turn = 0; turn < order->len; turn++) {
        guint32 rarest = supersets->traits[g_array_index(order, guint, turn)].rarest;
        if (rarest == G_MAXUINT32 || lists[rarest])
            continue;
        lists[rarest] = g_array_new(FALSE, FALSE, sizeof(guint));
        g_hash_table_insert(supersets->holders, GUINT_TO_POINTER(rarest), lists[rarest]);
    }
    for (guint turn = order->len; turn-- > 0;) {
        guint test = g_array_index(order, guint, turn);
        guint count = 0;
        for (const guint32 *held = tk_elements_of(features, test, &count); count > 0;
             count--, held++) {
            if (lists[*held])
                g_array_append_val(lists[*held], test);
        }
    }
}

static void find_best_twins(TkSupersets *supersets) {
    g_autofree guint *originals = tk_copies_find(supersets->elements);
    g_autofree guint *latest = g_new0(guint, tk_suite_size(supersets->suite));
    const guint *order = &g_array_index(supersets->order, guint, 0);
    for (guint turn = 0; turn < supersets->order->len; turn++)
        latest[originals[order[turn]]] = order[turn];
    for (guint turn = 0; turn < supersets->order->len; turn++)
        supersets->traits[order[turn]].best_twin = latest[originals[order[turn]]];
}

TkSupersets *tk_supersets_new(const TkSuite *suite, const TkElements *elements,
                              const gboolean *takes_part, const gboolean *is_precious) {
    TK_STAGE("finding the possible keepers");
    guint count = tk_suite_size(suite);
    TkSupersets *supersets = g_new(TkSupersets, 1);
    *supersets =
        (TkSupersets){suite,
                      elements,
                      g_new0(Traits, count),
                      g_array_new(FALSE, FALSE, sizeof(guint)),
                      NULL,
                      g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref)};
    g_autoptr(TkElements) features = tk_elements_new(count);
    for (gsize index = 0; index < G_N_ELEMENTS(tk_contained_kinds); index++)
        tk_elements_add_kind(features, suite, tk_contained_kinds[index], index, 1);
    g_autofree guint32 *holder_counts = tk_elements_count_postings(features, takes_part);
    g_autofree guint *ranks = tk_preference_ranks(suite);
    for (guint test = 0; test < count; test++) {
        if (!takes_part[test])
            continue;
        supersets->traits[test] =
            (Traits){features->of_test[test].count, is_precious[test], weigh(elements, test),
                     ranks[test], find_rarest(features, holder_counts, test)};
        g_array_append_val(supersets->order, test);
    }
    g_array_sort_with_data(supersets->order, compare_turns, supersets->traits);
    supersets->first_peers = tk_copies_find(features);
    list_holders(supersets, features);
    find_best_twins(supersets);
    return supersets;
}

void tk_supersets_free(TkSupersets *supersets) {
    g_free(supersets->traits);
    g_free(supersets->first_peers);
    g_array_unref(supersets->order);
    g_hash_table_unref(supersets->holders);
    g_free(supersets);
}

const GArray *tk_supersets_order(const TkSupersets *supersets) {
    return supersets->order;
}

guint tk_supersets_size(const TkSupersets *supersets, guint test) {
    return supersets->traits[test].size;
}

guint tk_supersets_first_peer(const TkSupersets *supersets, guint test) {
    return supersets->first_peers[test];
}

static gboolean contains(const TkSupersets *supersets, guint keeper, guint test) {
    if (supersets->first_peers[keeper] == supersets->first_peers[test])
        return TRUE;
    const TkProfile *own = &tk_suite_test(supersets->suite, test)->profile;
    const TkProfile *other = &tk_suite_test(supersets->suite, keeper)->profile;
    gboolean has_all = supersets->traits[keeper].size >= supersets->traits[test].size;
    for (gsize index = 0; has_all && index < G_N_ELEMENTS(tk_contained_kinds); index++) {
        const TkFeatureSet *set = own->sets[tk_contained_kinds[index]];
        has_all = tk_feature_set_first_outside(set, other->sets[tk_contained_kinds[index]]) ==
                  tk_feature_set_size(set);
    }
    return has_all;
}

typedef struct {
    guint test;
    double cost;
} Neighbour;

static int compare_neighbours(gconstpointer first, gconstpointer second, gpointer data) {
    const Neighbour *left = first;
    const Neighbour *right = second;
    const Traits *traits = data;
    if (left->cost != right->cost)
        return left->cost < right->cost ? -1 : 1;
    if (traits[left->test].weight != traits[right->test].weight)
        return traits[left->test].weight < traits[right->test].weight ? -1 : 1;
    return compare_turns(&right->test, &left->test, data);
}

GArray *tk_supersets_find(const TkSupersets *supersets, guint test, const gboolean *is_dropped,
                          double threshold, GArray *crowd) {
    const Traits *own = &supersets->traits[test];
    const GArray *holders = g_hash_table_lookup(supersets->holders, GUINT_TO_POINTER(own->rarest));
    g_autoptr(GArray) near = g_array_new(FALSE, FALSE, sizeof(Neighbour));
    guint measured[MOST_MEASURED];
    guint count = 0;
    for (guint place = 0; holders && place <= holders->len && count < MOST_MEASURED; place++) {
        guint keeper = place == 0 ? own->best_twin : g_array_index(holders, guint, place - 1);
        if (keeper == test || is_dropped[keeper] || (place > 0 && keeper == own->best_twin) ||
            !contains(supersets, keeper, test))
            continue;
        measured[count++] = keeper;
        Neighbour row = {keeper, tk_containment_excess(supersets->elements, test, keeper).cost};
        if (row.cost <= threshold)
            g_array_append_val(near, row);
    }
    if (crowd && count == MOST_MEASURED)
        g_array_append_vals(crowd, measured, count);
    g_array_sort_with_data(near, compare_neighbours, supersets->traits);
    GArray *keepers = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint index = 0; index < near->len; index++)
        g_array_append_val(keepers, g_array_index(near, Neighbour, index).test);
    return keepers;
}
