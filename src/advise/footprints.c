#include "advise/footprints.h"

static gboolean has_place_in(const TkSite *site, const char *file) {
    for (guint index = 0; index < site->place_count; index++) {
        if (g_str_equal(site->places[index].file, file))
            return TRUE;
    }
    return FALSE;
}

static void add_footprint(TkFileFootprints *file, GHashTable *functions, TkFootprint footprint) {
    const TkFunction *function = footprint.block->function;
    gboolean is_home = g_str_equal(function->file, file->source->file);
    footprint.is_current = !is_home || function->source_hash == file->source->hash;
    g_array_append_val(file->footprints, footprint);
    file->is_inlined |= !is_home;
    file->is_optimised |= function->is_optimised;
    if (!is_home || !footprint.is_current || !g_hash_table_add(functions, (gpointer)function))
        return;
    for (guint index = 0; index < function->code_lines->len; index++)
        g_hash_table_add(file->code_lines,
                         GUINT_TO_POINTER(g_array_index(function->code_lines, guint, index)));
}

static void clear_footprint(gpointer footprint) {
    g_array_unref(((TkFootprint *)footprint)->tests);
}

TkFileFootprints *tk_footprints_new(const TkSuite *suite, const TkSource *source) {
    guint32 site_count = tk_sites_count(suite->sites);
    g_autofree GArray **runners = g_new0(GArray *, site_count + 1);
    for (guint32 number = 0; number < site_count; number++) {
        const TkSite *site = tk_sites_get(suite->sites, number);
        if (site->function &&
            (g_str_equal(site->function->file, source->file) || has_place_in(site, source->file)))
            runners[number] = g_array_new(FALSE, FALSE, sizeof(guint));
    }
    for (guint test = 0; test < tk_suite_size(suite); test++) {
        const TkFeatureSet *blocks = tk_suite_test(suite, test)->profile.sets[TK_KIND_BLOCK];
        for (gsize index = 0; index < tk_feature_set_size(blocks); index++) {
            if (runners[tk_feature_site(blocks->features[index])])
                g_array_append_val(runners[tk_feature_site(blocks->features[index])], test);
        }
    }

    TkFileFootprints *file = g_new(TkFileFootprints, 1);
    *file = (TkFileFootprints){source, g_array_new(FALSE, FALSE, sizeof(TkFootprint)),
                               g_hash_table_new(NULL, NULL)};
    g_array_set_clear_func(file->footprints, clear_footprint);
    g_autoptr(GHashTable) functions = g_hash_table_new(NULL, NULL);
    for (guint32 number = 0; number < site_count; number++) {
        const TkSite *site = tk_sites_get(suite->sites, number);
        if (runners[number] && (runners[number]->len > 0 || site->runs_outside_tests))
            add_footprint(file, functions, (TkFootprint){number, site, .tests = runners[number]});
        else if (runners[number])
            g_array_unref(runners[number]);
    }
    return file;
}

void tk_footprints_free(TkFileFootprints *file) {
    g_array_unref(file->footprints);
    g_hash_table_unref(file->code_lines);
    g_free(file);
}

gboolean tk_footprint_is_within(const TkFileFootprints *file, const TkFootprint *footprint,
                                const GArray *ranges) {
    for (guint index = 0; footprint->is_current && index < footprint->block->place_count; index++) {
        TkPlace place = footprint->block->places[index];
        for (guint range = 0; range < ranges->len; range++) {
            TkLineRange lines = g_array_index(ranges, TkLineRange, range);
            if (place.line >= lines.first && place.line <= lines.last &&
                g_str_equal(place.file, file->source->file))
                return TRUE;
        }
    }
    return FALSE;
}
