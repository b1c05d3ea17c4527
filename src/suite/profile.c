#include "suite/profile.h"

void tk_profile_clear(TkProfile *profile) {
    for (TkKind kind = 0; kind < TK_KIND_COUNT; kind++)
        g_clear_pointer(&profile->sets[kind], tk_feature_set_free);
    g_clear_pointer(&profile->slices, g_ptr_array_unref);
}

void tk_profile_add_slice(TkProfile *profile, TkFeatureSet *blocks) {
    if (!profile->slices)
        profile->slices = g_ptr_array_new_with_free_func((GDestroyNotify)tk_feature_set_free);
    g_ptr_array_add(profile->slices, blocks);
}

gboolean tk_profile_has_code(const TkProfile *profile) {
    return tk_feature_set_size(profile->sets[TK_KIND_BLOCK]) > 0 ||
           tk_feature_set_size(profile->sets[TK_KIND_ARC]) > 0;
}

gboolean tk_profile_is_empty(const TkProfile *profile) {
    return !tk_profile_has_code(profile) && tk_feature_set_size(profile->sets[TK_KIND_CALL]) == 0 &&
           tk_feature_set_size(profile->sets[TK_KIND_ENDPOINT]) == 0;
}

gboolean tk_profile_has_compared_values(const TkProfile *profile) {
    return profile->sets[TK_KIND_NEAR] || profile->sets[TK_KIND_VALUE];
}

gboolean tk_profile_has_values(const TkProfile *profile) {
    return tk_profile_has_compared_values(profile) || profile->sets[TK_KIND_VALUE_KIND];
}

static guint64 smallest_count(TkProfile **runs, guint run_count, TkKind kind, TkFeature feature) {
    guint64 count = G_MAXUINT64;
    for (guint run = 0; run < run_count; run++)
        count = MIN(count, tk_feature_set_count(runs[run]->sets[kind], feature));
    return count;
}

static GHashTable *unsteady_sites(TkProfile **runs, guint run_count, TkKind kind) {
    GHashTable *sites = g_hash_table_new(NULL, NULL);
    for (guint run = 0; run < run_count; run++) {
        const TkFeatureSet *set = runs[run]->sets[kind];
        for (gsize index = 0; index < tk_feature_set_size(set); index++) {
            TkFeature feature = set->features[index];
            if (smallest_count(runs, run_count, kind, feature) !=
                tk_feature_set_count_at(set, index))
                g_hash_table_add(sites, GUINT_TO_POINTER(tk_feature_site(feature)));
        }
    }
    return sites;
}

static gboolean keep_steady_kind(TkProfile **runs, guint run_count, TkKind kind) {
    g_autoptr(GHashTable) unsteady = unsteady_sites(runs, run_count, kind);
    if (!runs[0]->sets[kind] || g_hash_table_size(unsteady) == 0)
        return g_hash_table_size(unsteady) > 0;

    gboolean masks_sites = kind == TK_KIND_NEAR || kind == TK_KIND_VALUE;
    g_autoptr(GArray) items = tk_items_new();
    for (gsize index = 0; index < runs[0]->sets[kind]->size; index++) {
        TkFeature feature = runs[0]->sets[kind]->features[index];
        guint64 count = smallest_count(runs, run_count, kind, feature);
        if (count > 0 &&
            !(masks_sites &&
              g_hash_table_contains(unsteady, GUINT_TO_POINTER(tk_feature_site(feature)))))
            tk_items_add(items, feature, count);
    }
    tk_feature_set_free(runs[0]->sets[kind]);
    runs[0]->sets[kind] = tk_feature_set_new(items);
    return TRUE;
}

static void keep_steady_slices(TkProfile *profile) {
    g_autoptr(GPtrArray) slices = g_steal_pointer(&profile->slices);
    for (guint number = 0; slices && number < slices->len; number++) {
        const TkFeatureSet *slice = slices->pdata[number];
        g_autoptr(GArray) items = tk_items_new();
        for (gsize index = 0; index < slice->size; index++) {
            if (tk_feature_set_count(profile->sets[TK_KIND_BLOCK], slice->features[index]))
                tk_items_add(items, slice->features[index], 1);
        }
        if (items->len > 0)
            tk_profile_add_slice(profile, tk_feature_set_new(items));
    }
}

gboolean tk_profile_keep_steady(TkProfile **runs, guint run_count) {
    gboolean differed = FALSE;
    for (TkKind kind = 0; run_count > 1 && kind < TK_KIND_COUNT; kind++)
        differed |= tk_kind_is_in_tables(kind) && keep_steady_kind(runs, run_count, kind);
    if (differed)
        keep_steady_slices(runs[0]);
    return differed;
}
