#include "suite/suite.h"

#include <string.h>

TkSuite *tk_suite_new(void) {
    TkSuite *suite = g_new0(TkSuite, 1);
    suite->sites = tk_sites_new();
    suite->tests = tk_tests_new();
    suite->numbers = g_hash_table_new(g_str_hash, g_str_equal);
    return suite;
}

void tk_suite_free(TkSuite *suite) {
    g_hash_table_unref(suite->numbers);
    g_ptr_array_unref(suite->tests);
    tk_sites_free(suite->sites);
    g_clear_pointer(&suite->uri_patterns, tk_uri_patterns_free);
    g_clear_pointer(&suite->mutants, tk_mutants_free);
    g_free(suite);
}

gboolean tk_suite_find(const TkSuite *suite, const char *name, guint *number) {
    gpointer value = NULL;
    gboolean is_known = g_hash_table_lookup_extended(suite->numbers, name, NULL, &value);
    *number = GPOINTER_TO_UINT(value);
    return is_known;
}

TkTest *tk_suite_ensure(TkSuite *suite, const char *name) {
    guint number = 0;
    if (tk_suite_find(suite, name, &number))
        return suite->tests->pdata[number];
    TkTest *test = tk_test_new(name);
    g_hash_table_insert(suite->numbers, test->name, GUINT_TO_POINTER(suite->tests->len));
    g_ptr_array_add(suite->tests, test);
    return test;
}

static int compare_tests(gconstpointer first, gconstpointer second) {
    return strcmp((*(const TkTest *const *)first)->name, (*(const TkTest *const *)second)->name);
}

void tk_suite_sort(TkSuite *suite) {
    g_ptr_array_sort(suite->tests, compare_tests);
    for (guint number = 0; number < tk_suite_size(suite); number++)
        g_hash_table_insert(suite->numbers, tk_suite_test(suite, number)->name,
                            GUINT_TO_POINTER(number));
}

gboolean tk_suite_has_kind(const TkSuite *suite, TkKind kind) {
    for (guint test = 0; test < tk_suite_size(suite); test++) {
        if (tk_feature_set_size(tk_suite_test(suite, test)->profile.sets[kind]) > 0)
            return TRUE;
    }
    return FALSE;
}

gboolean tk_suite_has_slices(const TkSuite *suite) {
    for (guint test = 0; test < tk_suite_size(suite); test++) {
        if (tk_suite_test(suite, test)->profile.slices)
            return TRUE;
    }
    return FALSE;
}

static int compare_functions(gconstpointer first, gconstpointer second) {
    return tk_function_compare_names(*(const TkFunction *const *)first,
                                     *(const TkFunction *const *)second);
}

static GPtrArray *functions_run(const TkSuite *suite, const TkTest *const *tests, guint count) {
    GPtrArray *functions = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autofree gboolean *is_run = g_new0(gboolean, tk_sites_count(suite->sites));
    for (guint number = 0; number < count; number++) {
        const TkFeatureSet *blocks = tests[number]->profile.sets[TK_KIND_BLOCK];
        for (gsize index = 0; index < tk_feature_set_size(blocks); index++)
            is_run[tk_feature_site(blocks->features[index])] = TRUE;
    }
    for (guint32 site = 0; site < tk_sites_count(suite->sites); site++) {
        gpointer function = (gpointer)tk_sites_get(suite->sites, site)->function;
        if (is_run[site] && function && g_hash_table_add(seen, function))
            g_ptr_array_add(functions, function);
    }
    return functions;
}

GPtrArray *tk_suite_functions_run(const TkSuite *suite, const gboolean *is_counted) {
    g_autoptr(GPtrArray) tests = g_ptr_array_new();
    for (guint number = 0; number < tk_suite_size(suite); number++) {
        if (!is_counted || is_counted[number])
            g_ptr_array_add(tests, suite->tests->pdata[number]);
    }
    return functions_run(suite, (const TkTest **)tests->pdata, tests->len);
}

GHashTable *tk_suite_function_set(const TkSuite *suite) {
    g_autoptr(GPtrArray) functions = tk_suite_functions_run(suite, NULL);
    GHashTable *set = g_hash_table_new(NULL, NULL);
    for (guint index = 0; index < functions->len; index++)
        g_hash_table_add(set, functions->pdata[index]);
    return set;
}

GPtrArray *tk_suite_changed_functions(const TkSuite *suite, const TkTest *const *tests,
                                      guint test_count) {
    g_autoptr(GPtrArray) functions = functions_run(suite, tests, test_count);
    g_ptr_array_sort(functions, compare_functions);
    GPtrArray *changed = g_ptr_array_new();
    for (guint first = 0, end = 0; first < functions->len; first = end) {
        while (end < functions->len &&
               compare_functions(&functions->pdata[first], &functions->pdata[end]) == 0)
            end++;
        if (end - first > 1)
            g_ptr_array_add(changed, functions->pdata[first]);
    }
    return changed;
}
