#include "verify/catalogue.h"

struct TkCatalogue {
    const TkSuite *suite;
    /* The mutants of a site are chained. Both hold 1 + a mutant's number, or 0. */
    guint32 *latest; /* for each site */
    GArray *earlier; /* for each mutant */
};

TkCatalogue *tk_catalogue_new(const TkSuite *suite) {
    TkCatalogue *catalogue = g_new(TkCatalogue, 1);
    *catalogue = (TkCatalogue){suite, g_new0(guint32, tk_sites_count(suite->sites) + 1),
                               g_array_new(FALSE, TRUE, sizeof(guint32))};
    return catalogue;
}

void tk_catalogue_free(TkCatalogue *catalogue) {
    g_free(catalogue->latest);
    g_array_unref(catalogue->earlier);
    g_free(catalogue);
}

static void catch_up(TkCatalogue *catalogue) {
    const GPtrArray *all = catalogue->suite->mutants->all;
    guint first = catalogue->earlier->len;
    g_array_set_size(catalogue->earlier, all->len);
    for (guint number = first; number < all->len; number++) {
        const TkMutant *mutant = all->pdata[number];
        if (mutant->site == TK_NO_SITE)
            continue;
        g_array_index(catalogue->earlier, guint32, number) = catalogue->latest[mutant->site];
        catalogue->latest[mutant->site] = number + 1;
    }
}

static void add_mutants(const TkCatalogue *catalogue, const TkProfile *profile,
                        const TkFeatureSet *blocks, gboolean must_matter, GPtrArray *mutants) {
    for (gsize index = 0; index < tk_feature_set_size(blocks); index++) {
        for (guint32 link = catalogue->latest[tk_feature_site(blocks->features[index])]; link;
             link = g_array_index(catalogue->earlier, guint32, link - 1)) {
            TkMutant *mutant = catalogue->suite->mutants->all->pdata[link - 1];
            if (!must_matter || (mutant->is_listed && tk_mutant_may_matter(mutant, profile)))
                g_ptr_array_add(mutants, mutant);
        }
    }
}

GPtrArray *tk_catalogue_find(TkCatalogue *catalogue, const TkProfile *profile,
                             gboolean must_matter) {
    catch_up(catalogue);
    GPtrArray *mutants = g_ptr_array_new();
    for (gsize kind = 0; kind < G_N_ELEMENTS(tk_reached_kinds); kind++)
        add_mutants(catalogue, profile, profile->sets[tk_reached_kinds[kind]], must_matter,
                    mutants);
    return mutants;
}
