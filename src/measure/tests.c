#include "measure/tests.h"

GArray *tk_tests_all(guint count) {
    GArray *tests = g_array_sized_new(FALSE, FALSE, sizeof(guint), count);
    for (guint test = 0; test < count; test++)
        g_array_append_val(tests, test);
    return tests;
}

static int compare_tests(gconstpointer first, gconstpointer second) {
    return (*(const guint *)first > *(const guint *)second) -
           (*(const guint *)first < *(const guint *)second);
}

void tk_tests_sort(GArray *array) {
    g_array_sort(array, compare_tests);
    guint count = 0;
    for (guint index = 0; index < array->len; index++) {
        guint test = g_array_index(array, guint, index);
        if (count == 0 || test != g_array_index(array, guint, count - 1))
            g_array_index(array, guint, count++) = test;
    }
    g_array_set_size(array, count);
}
