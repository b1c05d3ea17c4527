#include "backends/jvm/family.h"

#include "util/strings.h"

#include <string.h>

struct TkJavaFamily {
    GHashTable *blocks; /* by owner: a TkFeatureSet */
    GHashTable *owners; /* by test */
    GHashTable *needs;
};

TkJavaFamily *tk_java_family_new(void) {
    TkJavaFamily *family = g_new(TkJavaFamily, 1);
    *family = (TkJavaFamily){
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)tk_feature_set_free),
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_strfreev), tk_string_table_new()};
    return family;
}

void tk_java_family_free(TkJavaFamily *family) {
    g_hash_table_unref(family->blocks);
    g_hash_table_unref(family->owners);
    g_hash_table_unref(family->needs);
    g_free(family);
}

void tk_java_family_share(TkJavaFamily *family, const char *owner, const GArray *blocks) {
    g_autoptr(GArray) items = tk_items_new();
    g_array_append_vals(items, blocks->data, blocks->len);
    tk_items_add_set(items, g_hash_table_lookup(family->blocks, owner));
    g_hash_table_insert(family->blocks, g_strdup(owner), tk_feature_set_new(items));
}

void tk_java_family_add_test(TkJavaFamily *family, TkTest *test, GStrv owners, GStrv needs) {
    g_hash_table_insert(family->owners, test, g_strdupv(owners));
    for (; *needs; needs++)
        g_hash_table_add(family->needs, g_strdup(*needs));
}

/* An inherited test is needed under the name of the class that declares it, so any class will do.
 */
static gboolean is_needed(const TkJavaFamily *family, const TkTest *test) {
    const char *colon = strchr(test->name, ':');
    g_autofree char *ending =
        g_strdup_printf(".%.*s", colon ? (int)strcspn(colon + 1, "[") : 0, colon ? colon + 1 : "");
    GHashTableIter iterator;
    const char *need = NULL;
    g_hash_table_iter_init(&iterator, family->needs);
    while (g_hash_table_iter_next(&iterator, (gpointer *)&need, NULL)) {
        if (tk_test_has_tag(test, need) || g_str_has_suffix(need, ending))
            return TRUE;
    }
    return FALSE;
}

static void add_blocks(TkProfile *profile, const TkFeatureSet *shared) {
    TkFeatureSet **own = &profile->sets[TK_KIND_BLOCK];
    g_autoptr(GArray) items = tk_items_new();
    tk_items_add_set(items, *own);
    for (gsize index = 0; index < shared->size; index++) {
        if (tk_feature_set_count(*own, shared->features[index]) == 0)
            tk_items_add(items, shared->features[index], 1);
    }
    tk_feature_set_free(*own);
    *own = tk_feature_set_new(items);
}

void tk_java_family_finish(const TkJavaFamily *family) {
    GHashTableIter iterator;
    TkTest *test = NULL;
    GStrv owners = NULL;
    g_hash_table_iter_init(&iterator, family->owners);
    while (g_hash_table_iter_next(&iterator, (gpointer *)&test, (gpointer *)&owners)) {
        if (is_needed(family, test))
            tk_test_add_tag(test, TK_TAG_FIXTURE);
        for (; *owners && !tk_profile_is_empty(&test->profile); owners++) {
            const TkFeatureSet *shared = g_hash_table_lookup(family->blocks, *owners);
            if (shared)
                add_blocks(&test->profile, shared);
        }
    }
}

void tk_java_family_mark_unclaimed(TkJavaFamily *family, TkSites *sites) {
    g_autoptr(GList) claims = g_hash_table_get_values(family->owners);
    for (const GList *link = claims; link; link = link->next) {
        for (GStrv owner = link->data; *owner; owner++)
            g_hash_table_remove(family->blocks, *owner);
    }
    g_autoptr(GList) unclaimed = g_hash_table_get_values(family->blocks);
    for (const GList *link = unclaimed; link; link = link->next)
        tk_sites_mark_outside(sites, link->data);
}
