#include "measure/elements.h"

TkElements *tk_elements_new(guint test_count) {
    TkElements *elements = g_new(TkElements, 1);
    elements->weights = g_array_new(FALSE, FALSE, sizeof(guint8));
    elements->families = g_array_new(FALSE, FALSE, sizeof(guint8));
    elements->of_test = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (guint test = 0; test < test_count; test++)
        g_ptr_array_add(elements->of_test, g_array_new(FALSE, FALSE, sizeof(guint32)));
    return elements;
}

void tk_elements_free(TkElements *elements) {
    g_array_unref(elements->weights);
    g_array_unref(elements->families);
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

guint32 tk_family_add(TkFamily *family, guint test, guint64 key) {
    TkElements *elements = family->elements;
    guint32 number = tk_numbering_add(family->keys, key);
    if (number == family->element_of_key->len) {
        g_array_append_val(family->element_of_key, elements->weights->len);
        g_array_append_val(elements->weights, family->weight);
        g_array_append_val(elements->families, family->id);
    }
    guint32 element = g_array_index(family->element_of_key, guint32, number);
    g_array_append_val(elements->of_test->pdata[test], element);
    return element;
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
