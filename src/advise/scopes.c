#include "advise/scopes.h"

#include "source/scope.h"

/* The tests that were recorded with one scope. */
typedef struct {
    const TkTest *first;
    GHashTable *files; /* that give them features */
} Group;

static void clear_group(gpointer group) {
    g_hash_table_unref(((Group *)group)->files);
}

static GHashTable *find_files(const TkSuite *suite, const char *scope) {
    g_autofree gboolean *is_member = g_new(gboolean, tk_suite_size(suite));
    for (guint test = 0; test < tk_suite_size(suite); test++)
        is_member[test] = tk_suite_test(suite, test)->scope == scope;
    g_autoptr(GPtrArray) functions = tk_suite_functions_run(suite, is_member);
    GHashTable *files = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint index = 0; index < functions->len; index++)
        g_hash_table_add(files, (char *)((const TkFunction *)functions->pdata[index])->file);
    return files;
}

/* Empty if all tests have one scope. */
static GArray *find_groups(const TkSuite *suite) {
    g_autoptr(GHashTable) scopes = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) firsts = g_ptr_array_new();
    for (guint test = 0; test < tk_suite_size(suite); test++) {
        if (g_hash_table_add(scopes, (char *)tk_suite_test(suite, test)->scope))
            g_ptr_array_add(firsts, suite->tests->pdata[test]);
    }
    GArray *groups = g_array_new(FALSE, FALSE, sizeof(Group));
    g_array_set_clear_func(groups, clear_group);
    for (guint index = 0; firsts->len > 1 && index < firsts->len; index++) {
        const TkTest *first = firsts->pdata[index];
        g_array_append_vals(groups, &(Group){first, find_files(suite, first->scope)}, 1);
    }
    return groups;
}

/* NULL if there is none, or if the groups have no file in common. */
static const char *find_hidden_file(const Group *own, const Group *other) {
    g_autoptr(GList) files =
        g_list_sort(g_hash_table_get_keys(other->files), (GCompareFunc)g_strcmp0);
    const char *hidden = NULL;
    gboolean overlaps = FALSE;
    for (const GList *file = files; file; file = file->next) {
        if (g_hash_table_contains(own->files, file->data))
            overlaps = TRUE;
        else if (!hidden && tk_scope_leaves_out(own->first->scope, own->first->root, file->data))
            hidden = file->data;
    }
    return overlaps ? hidden : NULL;
}

static guint mark_group(TkSuite *suite, const char *scope, const char *hidden) {
    g_autofree char *reason =
        g_strdup_printf("it was recorded without %s in scope, and other tests with it", hidden);
    guint count = 0;
    for (guint test = 0; test < tk_suite_size(suite); test++) {
        if (tk_suite_test(suite, test)->scope != scope)
            continue;
        tk_test_mark_partial(suite->tests->pdata[test], reason);
        count++;
    }
    return count;
}

guint tk_scopes_mark_narrow(TkSuite *suite) {
    g_autoptr(GArray) groups = find_groups(suite);
    guint count = 0;
    for (guint index = 0; index < groups->len; index++) {
        const Group *own = &g_array_index(groups, Group, index);
        const char *hidden = NULL;
        for (guint other = 0; !hidden && other < groups->len; other++)
            hidden = find_hidden_file(own, &g_array_index(groups, Group, other));
        count += hidden ? mark_group(suite, own->first->scope, hidden) : 0;
    }
    return count;
}
