#include "advise/versions.h"

struct TkVersions {
    GHashTable *lists; /* by any version of a function, a GPtrArray of all */
};

static guint hash_function(gconstpointer function) {
    return g_str_hash(((const TkFunction *)function)->symbol);
}

static gboolean are_versions(gconstpointer first, gconstpointer second) {
    return tk_function_compare_names(first, second) == 0;
}

TkVersions *tk_versions_new(const TkSuite *suite, const gboolean *is_counted) {
    TkVersions *versions = g_new(TkVersions, 1);
    versions->lists =
        g_hash_table_new_full(hash_function, are_versions, NULL, (GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GPtrArray) functions = tk_suite_functions_run(suite, is_counted);
    for (guint index = 0; index < functions->len; index++) {
        gpointer function = functions->pdata[index];
        if (!g_hash_table_contains(versions->lists, function))
            g_hash_table_insert(versions->lists, function, g_ptr_array_new());
        g_ptr_array_add(g_hash_table_lookup(versions->lists, function), function);
    }
    return versions;
}

void tk_versions_free(TkVersions *versions) {
    g_hash_table_unref(versions->lists);
    g_free(versions);
}

TkVersionMatch tk_versions_match(const TkVersions *versions, const TkFunction *function) {
    const GPtrArray *list = g_hash_table_lookup(versions->lists, function);
    TkVersionMatch match = {0};
    for (guint index = 0; list && index < list->len; index++) {
        gboolean is_same =
            ((const TkFunction *)list->pdata[index])->code_hash == function->code_hash;
        match.has_same |= is_same;
        match.has_other |= !is_same;
    }
    return match;
}
