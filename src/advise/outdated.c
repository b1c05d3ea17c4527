#include "advise/outdated.h"

#include "advise/footprints.h"

static void clear_outdated(gpointer outdated) {
    g_array_unref(((TkOutdated *)outdated)->tests);
}

static int compare_files(gconstpointer first, gconstpointer second) {
    return g_strcmp0(((const TkOutdated *)first)->file, ((const TkOutdated *)second)->file);
}

/* NULL if the store has no text of the file, or the one with that hash. */
static const char *if_outdated(const TkSuite *suite, const char *file, guint64 hash) {
    const TkSource *source = g_hash_table_lookup(tk_sites_sources(suite->sites), file);
    return source && source->hash != hash ? source->file : NULL;
}

/* Valid until the next call. */
static TkOutdated *entry_of(GArray *files, const char *file) {
    guint index = files->len;
    while (index > 0 && g_array_index(files, TkOutdated, index - 1).file != file)
        index--;
    if (index == 0)
        g_array_append_vals(files, &(TkOutdated){file, g_array_new(FALSE, FALSE, sizeof(guint))},
                            1);
    return &g_array_index(files, TkOutdated, (index ? index : files->len) - 1);
}

static void add_test(GArray *files, const TkFeatureSet *blocks, const char **of_sites, guint test) {
    const char *latest = NULL;
    for (gsize index = 0; index < tk_feature_set_size(blocks); index++) {
        const char *file = of_sites[tk_feature_site(blocks->features[index])];
        if (!file || file == latest)
            continue;
        g_array_append_vals(entry_of(files, file)->tests, &test, 1);
        latest = file;
    }
}

GArray *tk_outdated_find(const TkSuite *suite) {
    GArray *files = g_array_new(FALSE, FALSE, sizeof(TkOutdated));
    g_array_set_clear_func(files, clear_outdated);
    g_autofree const char **of_sites = g_new0(const char *, tk_sites_count(suite->sites) + 1);
    for (guint32 number = 0; number < tk_sites_count(suite->sites); number++) {
        const TkSite *site = tk_sites_get(suite->sites, number);
        if (site->function)
            of_sites[number] =
                if_outdated(suite, site->function->file, site->function->source_hash);
        if (of_sites[number] && site->runs_outside_tests)
            entry_of(files, of_sites[number])->runs_outside_tests = TRUE;
    }
    for (guint number = 0; number < tk_suite_size(suite); number++) {
        const TkTest *test = tk_suite_test(suite, number);
        for (gsize kind = 0; kind < G_N_ELEMENTS(tk_footprint_kinds); kind++)
            add_test(files, test->profile.sets[tk_footprint_kinds[kind]], of_sites, number);
        const TkDefinition *own = &test->definition;
        const char *home = own->file ? if_outdated(suite, own->file, own->source_hash) : NULL;
        if (home)
            g_array_append_vals(entry_of(files, home)->tests, &number, 1);
    }
    g_array_sort(files, compare_files);
    return files;
}
