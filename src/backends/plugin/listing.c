#include "backends/plugin/listing.h"

#include <string.h>

struct TkPluginListing {
    const TkSuite *suite;
    GHashTable *unlisted; /* a GPtrArray of TkMutant for each TkFunction */
};

TkPluginListing *tk_plugin_listing_new(const TkSuite *suite) {
    TkPluginListing *listing = g_new(TkPluginListing, 1);
    *listing = (TkPluginListing){
        suite, g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref)};
    for (guint number = 0; number < suite->mutants->all->len; number++) {
        TkMutant *mutant = suite->mutants->all->pdata[number];
        const TkFunction *function =
            mutant->site == TK_NO_SITE ? NULL : tk_sites_get(suite->sites, mutant->site)->function;
        if (!g_hash_table_contains(listing->unlisted, function))
            g_hash_table_insert(listing->unlisted, (gpointer)function, g_ptr_array_new());
        g_ptr_array_add(g_hash_table_lookup(listing->unlisted, function), mutant);
    }
    return listing;
}

void tk_plugin_listing_free(TkPluginListing *listing) {
    g_hash_table_unref(listing->unlisted);
    g_free(listing);
}

void tk_plugin_listing_add(TkPluginListing *listing, const TkTest *test) {
    for (gsize kind = 0; kind < G_N_ELEMENTS(tk_reached_kinds); kind++) {
        const TkFeatureSet *blocks = test->profile.sets[tk_reached_kinds[kind]];
        for (gsize index = 0; index < tk_feature_set_size(blocks); index++) {
            const TkSite *site =
                tk_sites_get(listing->suite->sites, tk_feature_site(blocks->features[index]));
            const GPtrArray *mutants =
                site->function ? g_hash_table_lookup(listing->unlisted, site->function) : NULL;
            for (guint own = 0; mutants && own < mutants->len; own++)
                ((TkMutant *)mutants->pdata[own])->is_listed = TRUE;
            if (mutants)
                g_hash_table_remove(listing->unlisted, site->function);
        }
    }
}

guint64 tk_plugin_mutant_key(const TkMutant *mutant) {
    const char *colon = strrchr(mutant->name, ':');
    return g_ascii_strtoull(colon ? colon + 1 : "", NULL, 10);
}
