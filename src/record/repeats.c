#include "record/repeats.h"

static void join_runs(GPtrArray *runs, guint expected) {
    TkTest *joined = runs->pdata[0];
    g_autofree TkProfile **profiles = g_new(TkProfile *, runs->len);
    profiles[0] = &joined->profile;
    for (guint index = 1; index < runs->len; index++) {
        TkTest *test = runs->pdata[index];
        const TkRun *run = tk_test_latest_run(test);
        if (run->outcome != tk_test_latest_run(joined)->outcome)
            tk_test_add_tag(joined, TK_TAG_FLAKY);
        tk_test_add_run(joined, run->outcome, run->seconds, run->message);
        if (test->partial_reason)
            tk_test_mark_partial(joined, test->partial_reason);
        profiles[index] = &test->profile;
    }
    if (runs->len < expected)
        tk_test_mark_partial(joined, "it did not run every time");
    if (tk_profile_keep_steady(profiles, runs->len))
        tk_test_add_tag(joined, TK_TAG_VARIES);
}

GPtrArray *tk_repeats_join(GPtrArray *attempts) {
    g_autoptr(GPtrArray) groups = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint attempt = 0; attempt < attempts->len; attempt++) {
        gsize count = 0;
        g_autofree TkTest **tests = (TkTest **)g_ptr_array_steal(attempts->pdata[attempt], &count);
        for (gsize index = 0; index < count; index++) {
            GPtrArray *runs = g_hash_table_lookup(by_name, tests[index]->name);
            if (!runs) {
                runs = tk_tests_new();
                g_hash_table_insert(by_name, tests[index]->name, runs);
                g_ptr_array_add(groups, runs);
            }
            g_ptr_array_add(runs, tests[index]);
        }
    }
    GPtrArray *joined = tk_tests_new();
    for (guint index = 0; index < groups->len; index++) {
        join_runs(groups->pdata[index], attempts->len);
        g_ptr_array_add(joined, g_ptr_array_steal_index(groups->pdata[index], 0));
    }
    return joined;
}
