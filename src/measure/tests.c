#include "measure/tests.h"

#include "suite/features.h"

GArray *tk_tests_all(guint count) {
    GArray *tests = g_array_sized_new(FALSE, FALSE, sizeof(guint), count);
    for (guint test = 0; test < count; test++)
        g_array_append_val(tests, test);
    return tests;
}

void tk_tests_sort(GArray *array) {
    g_autoptr(GArray) items = g_array_set_size(tk_items_new(), array->len);
    for (guint index = 0; index < array->len; index++)
        g_array_index(items, TkItem, index) = (TkItem){g_array_index(array, guint, index), 1};
    g_autoptr(TkFeatureSet) sorted = tk_feature_set_new(items);
    g_array_set_size(array, sorted->size);
    for (guint index = 0; index < array->len; index++)
        g_array_index(array, guint, index) = (guint)sorted->features[index];
}
