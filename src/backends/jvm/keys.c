#include "backends/jvm/keys.h"

#include "backends/jvm/classfile/mutations.h"
#include "backends/plugin/listing.h"
#include "backends/plugin/recipe.h"
#include "backends/plugin/work.h"
#include "util/error.h"

TkJavaKeys tk_java_keys_find(const TkSuite *suite) {
    TkJavaKeys keys = {suite->sites, g_hash_table_new(NULL, NULL),
                       g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref)};
    g_autoptr(GHashTable) current = tk_suite_function_set(suite);
    for (guint number = 0; number < suite->mutants->all->len; number++) {
        TkMutant *mutant = suite->mutants->all->pdata[number];
        const TkFunction *function =
            mutant->site == TK_NO_SITE ? NULL : tk_sites_get(suite->sites, mutant->site)->function;
        guint64 key = tk_plugin_mutant_key(mutant);
        if (!g_hash_table_contains(current, function))
            continue;
        g_hash_table_insert(keys.methods, (gpointer)function,
                            TK_AS_KEY(key & ~(guint64)TK_JAVA_ORDINAL_MASK));
        if (!g_hash_table_contains(keys.mutants, TK_AS_KEY(key)))
            g_hash_table_insert(keys.mutants, TK_AS_KEY(key), g_ptr_array_new());
        g_ptr_array_add(g_hash_table_lookup(keys.mutants, TK_AS_KEY(key)), mutant);
    }
    return keys;
}

void tk_java_keys_clear(TkJavaKeys *keys) {
    g_hash_table_unref(keys->methods);
    g_hash_table_unref(keys->mutants);
}

static gboolean check_methods(const TkJavaKeys *keys, const TkFeatureSet *blocks, GHashTable *met,
                              GError **error) {
    for (gsize index = 0; index < tk_feature_set_size(blocks); index++) {
        const TkFunction *function = tk_sites_function_of(keys->sites, blocks->features[index]);
        gpointer key = g_hash_table_lookup(keys->methods, function);
        if (key && !g_hash_table_contains(met, key))
            return tk_fail_with(error, TK_ERROR_COMMAND_FAILED, TK_PLUGIN_MISSING_FUNCTION,
                                function->name);
    }
    return TRUE;
}

static gboolean holds_any(const TkFeatureSet *blocks, const GPtrArray *mutants) {
    gboolean holds = FALSE;
    for (guint index = 0; !holds && index < mutants->len; index++)
        holds = tk_feature_set_count(
                    blocks, tk_feature(((const TkMutant *)mutants->pdata[index])->site, 0)) > 0;
    return holds;
}

GPtrArray *tk_java_keys_match(const TkJavaKeys *keys, const TkTest *test, GHashTable *met,
                              GError **error) {
    const TkFeatureSet *blocks = test->profile.sets[TK_KIND_BLOCK];
    if (!check_methods(keys, blocks, met, error))
        return NULL;
    g_autoptr(GPtrArray) borrowed = g_ptr_array_new();
    g_autoptr(GList) all = g_hash_table_get_keys(met);
    for (const GList *link = all; link; link = link->next) {
        GPtrArray *mutants = g_hash_table_lookup(keys->mutants, link->data);
        if (mutants && !holds_any(blocks, mutants))
            g_ptr_array_extend(borrowed, mutants, NULL, NULL);
        if (!mutants && GPOINTER_TO_SIZE(link->data) & TK_JAVA_ORDINAL_MASK) {
            tk_fail_with(error, TK_ERROR_COMMAND_FAILED, TK_PLUGIN_MORE_FUNCTIONS);
            return NULL;
        }
    }
    return g_steal_pointer(&borrowed);
}
