#include "advise/twins.h"

#include "util/strings.h"

guint *tk_twins_find(const TkSuite *suite) {
    guint *twins = g_new(guint, tk_suite_size(suite) + 1);
    g_autoptr(GHashTable) firsts = tk_string_table_new();
    for (guint number = 0; number < tk_suite_size(suite); number++) {
        const TkTest *test = tk_suite_test(suite, number);
        twins[number] = number;
        if (!test->definition.file || test->is_gone)
            continue;
        g_autofree char *key =
            g_strdup_printf("%s\n%u\n%s", test->definition.file, test->definition.first_line,
                            test->case_name ? test->case_name : tk_test_own_name(test));
        if (g_hash_table_contains(firsts, key))
            twins[number] = GPOINTER_TO_UINT(g_hash_table_lookup(firsts, key));
        else
            g_hash_table_insert(firsts, g_steal_pointer(&key), GUINT_TO_POINTER(number));
    }
    return twins;
}

void tk_twins_spare(const guint *twins, guint count, gboolean *is_dropped) {
    for (guint test = 0; test < count; test++)
        is_dropped[twins[test]] &= is_dropped[test];
    for (guint test = 0; test < count; test++)
        is_dropped[test] = is_dropped[twins[test]];
}
