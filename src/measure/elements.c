#include "measure/elements.h"

TkElements *tk_elements_new(guint test_count) {
    TkElements *elements = g_new(TkElements, 1);
    elements->weights = g_array_new(FALSE, FALSE, sizeof(guint8));
    elements->families = g_array_new(FALSE, FALSE, sizeof(guint8));
    elements->keys = g_array_new(FALSE, FALSE, sizeof(guint64));
    elements->of_test = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (guint test = 0; test < test_count; test++)
        g_ptr_array_add(elements->of_test, g_array_new(FALSE, FALSE, sizeof(guint32)));
    return elements;
}

void tk_elements_free(TkElements *elements) {
    g_array_unref(elements->weights);
    g_array_unref(elements->families);
    g_array_unref(elements->keys);
    g_ptr_array_unref(elements->of_test);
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
    g_array_append_val(elements->weights, weight);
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

void tk_family_add(TkFamily *family, guint test, guint64 key) {
    guint32 element = tk_family_element(family, key);
    g_array_append_val(family->elements->of_test->pdata[test], element);
}

void tk_elements_add_kind(TkElements *elements, const TkSuite *suite, TkKind kind, guint8 id,
                          guint8 weight) {
    g_auto(TkFamily) family = tk_family_start(elements, id, weight);
    for (guint test = 0; test < tk_suite_size(suite); test++) {
        const TkFeatureSet *set = tk_suite_test(suite, test)->profile.sets[kind];
        for (gsize index = 0; index < tk_feature_set_size(set); index++)
            tk_family_add(&family, test, set->features[index]);
    }
}

guint32 *tk_elements_count_holders(const TkElements *elements, const gboolean *is_counted) {
    guint32 *holder_counts = g_new0(guint32, elements->weights->len + 1);
    for (guint test = 0; test < elements->of_test->len; test++) {
        guint count = 0;
        const guint32 *held = tk_elements_of(elements, test, &count);
        for (guint index = 0; (!is_counted || is_counted[test]) && index < count; index++)
            holder_counts[held[index]]++;
    }
    return holder_counts;
}

TkElements *tk_coverage_elements(const TkSuite *suite) {
    static const TkKind kinds[] = {TK_KIND_BLOCK, TK_KIND_ARC, TK_KIND_CALL, TK_KIND_ENDPOINT};
    TkElements *elements = tk_elements_new(tk_suite_size(suite));
    for (gsize index = 0; elements->weights->len == 0 && index < G_N_ELEMENTS(kinds); index++)
        tk_elements_add_kind(elements, suite, kinds[index], 0, 1);
    return elements;
}

guint32 tk_elements_universal_weight(const TkElements *elements, const gboolean *is_counted) {
    guint count = 0;
    for (guint test = 0; test < elements->of_test->len; test++)
        count += is_counted[test];
    g_autofree guint32 *holder_counts = tk_elements_count_holders(elements, is_counted);
    guint32 weight = 0;
    for (guint32 element = 0; count > 2 && element < elements->weights->len; element++)
        weight += holder_counts[element] == count ? tk_elements_weight(elements, element) : 0;
    return weight;
}
