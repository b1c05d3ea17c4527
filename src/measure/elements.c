#include "measure/elements.h"

#include <string.h>

TkElements *tk_elements_new(guint test_count) {
    TkElements *elements = g_new0(TkElements, 1);
    elements->weights = g_array_new(FALSE, FALSE, sizeof(guint16));
    elements->families = g_array_new(FALSE, FALSE, sizeof(guint8));
    elements->keys = g_array_new(FALSE, FALSE, sizeof(guint64));
    elements->test_count = test_count;
    elements->of_test = g_new0(TkHolding, test_count + 1);
    return elements;
}

void tk_elements_free(TkElements *elements) {
    g_array_unref(elements->weights);
    g_array_unref(elements->families);
    g_array_unref(elements->keys);
    for (guint test = 0; test < elements->test_count; test++)
        g_free(elements->of_test[test].elements);
    g_free(elements->of_test);
    g_free(elements);
}

TkFamily tk_family_start(TkElements *elements, guint8 id, guint8 weight) {
    return (TkFamily){elements, id, weight, tk_numbering_new(),
                      g_array_new(FALSE, FALSE, sizeof(guint32))};
}

void tk_family_clear(TkFamily *family) {
    g_clear_pointer(&family->keys, tk_numbering_free);
    g_clear_pointer(&family->element_of_key, g_array_unref);
}

guint32 tk_elements_add(TkElements *elements, guint8 family, guint8 weight, guint64 key) {
    g_array_append_vals(elements->weights, &(guint16){weight}, 1);
    g_array_append_val(elements->families, family);
    g_array_append_val(elements->keys, key);
    return elements->keys->len - 1;
}

guint32 tk_family_element(TkFamily *family, guint64 key) {
    guint32 number = tk_numbering_add(family->keys, key);
    if (number == family->element_of_key->len) {
        guint32 element = tk_elements_add(family->elements, family->id, family->weight, key);
        g_array_append_val(family->element_of_key, element);
    }
    return g_array_index(family->element_of_key, guint32, number);
}

static void make_room(TkHolding *holding, guint capacity) {
    holding->capacity = capacity;
    holding->elements = g_renew(guint32, holding->elements, capacity);
}

void tk_elements_give(TkElements *elements, guint test, const guint32 *given, guint count) {
    TkHolding *holding = &elements->of_test[test];
    if (count == 0)
        return;
    if (holding->count + count > holding->capacity)
        make_room(holding, holding->count + count);
    memcpy(holding->elements + holding->count, given, count * sizeof *given);
    holding->count += count;
    elements->held_count += count;
}

void tk_family_add(TkFamily *family, guint test, guint64 key) {
    TkHolding *holding = &family->elements->of_test[test];
    if (holding->count == holding->capacity)
        make_room(holding, 2 * holding->count + 1);
    tk_elements_give(family->elements, test, &(guint32){tk_family_element(family, key)}, 1);
}

void tk_elements_add_kind(TkElements *elements, const TkSuite *suite, TkKind kind, guint8 id,
                          guint8 weight) {
    g_auto(TkFamily) family = tk_family_start(elements, id, weight);
    g_autoptr(GArray) given = g_array_new(FALSE, FALSE, sizeof(guint32));
    /* A site mostly has the feature that it had last time, which saves hashing. */
    struct Latest {
        guint32 detail;
        guint32 element_plus_one;
    };
    g_autofree struct Latest *latest = g_new0(struct Latest, tk_sites_count(suite->sites) + 1);
    for (guint test = 0; test < tk_suite_size(suite); test++) {
        const TkFeatureSet *set = tk_suite_test(suite, test)->profile.sets[kind];
        g_array_set_size(given, tk_feature_set_size(set));
        for (gsize index = 0; index < tk_feature_set_size(set); index++) {
            TkFeature feature = set->features[index];
            struct Latest *known = &latest[tk_feature_site(feature)];
            if (!known->element_plus_one || known->detail != tk_feature_detail(feature))
                *known = (struct Latest){tk_feature_detail(feature),
                                         1 + tk_family_element(&family, feature)};
            g_array_index(given, guint32, index) = known->element_plus_one - 1;
        }
        tk_elements_give(elements, test, (const void *)given->data, given->len);
    }
}

guint32 *tk_elements_count_postings(const TkElements *elements, const gboolean *is_counted) {
    guint32 *posting_counts = g_new0(guint32, tk_elements_count(elements) + 1);
    for (guint test = 0; test < elements->test_count; test++) {
        guint count = 0;
        const guint32 *held = tk_elements_of(elements, test, &count);
        for (guint index = 0; (!is_counted || is_counted[test]) && index < count; index++)
            posting_counts[held[index]]++;
    }
    return posting_counts;
}

TkElements *tk_coverage_elements(const TkSuite *suite) {
    TkElements *elements = tk_elements_new(tk_suite_size(suite));
    for (gsize index = 0;
         tk_elements_count(elements) == 0 && index < G_N_ELEMENTS(tk_coverage_kinds); index++)
        tk_elements_add_kind(elements, suite, tk_coverage_kinds[index], 0, 1);
    return elements;
}

guint32 tk_elements_universal_weight(const TkElements *elements, const gboolean *is_counted) {
    guint count = 0;
    for (guint test = 0; test < elements->test_count; test++)
        count += is_counted[test];
    g_autofree guint32 *posting_counts = tk_elements_count_postings(elements, is_counted);
    guint32 weight = 0;
    for (guint32 element = 0; count > 2 && element < tk_elements_count(elements); element++)
        weight += posting_counts[element] == count ? tk_elements_weight(elements, element) : 0;
    return weight;
}
