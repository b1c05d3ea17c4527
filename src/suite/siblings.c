#include "suite/siblings.h"

#include "util/strings.h"

struct TkSiblings {
    GPtrArray *groups; /* for each test */
};

TkSiblings *tk_siblings_new(const TkSuite *suite) {
    TkSiblings siblings = {g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref)};
    g_autoptr(GHashTable) by_place = tk_string_table_new();
    for (guint number = 0; number < tk_suite_size(suite); number++) {
        const TkTest *test = tk_suite_test(suite, number);
        const TkDefinition *own = &test->definition;
        char *place = own->file && !test->is_gone ? g_strdup_printf("%s\n%u\n%u", own->file,
                                                                    own->first_line, own->last_line)
                                                  : NULL;
        GPtrArray *group = place ? g_hash_table_lookup(by_place, place) : NULL;
        group = group ? g_ptr_array_ref(group) : g_ptr_array_new();
        if (place)
            g_hash_table_insert(by_place, place, group);
        g_ptr_array_add(group, (gpointer)test);
        g_ptr_array_add(siblings.groups, group);
    }
    return g_memdup2(&siblings, sizeof siblings);
}

void tk_siblings_free(TkSiblings *siblings) {
    g_ptr_array_unref(siblings->groups);
    g_free(siblings);
}

const GPtrArray *tk_siblings_of(const TkSiblings *siblings, guint test) {
    return siblings->groups->pdata[test];
}
