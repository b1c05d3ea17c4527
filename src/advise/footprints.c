#include "advise/footprints.h"
#include "source/sections.h"

static gboolean has_place_in(const TkSite *site, const char *file) {
    for (guint index = 0; index < site->place_count; index++) {
        if (g_str_equal(site->places[index].file, file))
            return TRUE;
    }
    return FALSE;
}

/* A function of another file also has the lines of the declarations that it carries out, such as a
 * header's globals. A change to those is never followed by its lines. */
static gboolean has_place_in_function(const TkFileFootprints *file, const TkFootprint *footprint,
                                      const TkSections *sections) {
    for (guint index = 0; index < sections->sections->len; index++) {
        const TkSection *section = tk_section_at(sections, index);
        if (tk_footprint_is_between(file, footprint, (TkLineRange){section->first, section->last}))
            return TRUE;
    }
    return FALSE;
}

static void add_footprint(TkFileFootprints *file, GHashTable *functions, const TkSections *sections,
                          TkFootprint footprint) {
    const TkFunction *function = footprint.block->function;
    gboolean is_home = g_str_equal(function->file, file->source->file);
    footprint.is_current = !is_home || function->source_hash == file->source->hash;
    g_array_append_val(file->footprints, footprint);
    file->is_inlined =
        file->is_inlined || (!is_home && has_place_in_function(file, &footprint, sections));
    file->is_optimised |= function->is_optimised;
    if (is_home && footprint.is_current && function->code_lines->len > 0)
        g_hash_table_add(functions, (gpointer)function);
}

static void clear_footprint(gpointer footprint) {
    g_array_unref(((TkFootprint *)footprint)->tests);
}

static gboolean is_absent(gpointer line, G_GNUC_UNUSED gpointer value, gpointer lines) {
    return !g_hash_table_contains(lines, line);
}

/* Functions that start on one line are instances of a template, or of a file that is built twice.
 * A line counts only if it has code in all of them. */
static void add_code_lines(GHashTable *code_lines, const GList *functions) {
    g_autoptr(GHashTable) by_start =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_hash_table_unref);
    for (; functions; functions = functions->next) {
        const TkFunction *function = functions->data;
        g_autoptr(GHashTable) own = g_hash_table_new(NULL, NULL);
        guint start = G_MAXUINT;
        for (guint index = 0; index < function->code_lines->len; index++) {
            guint line = g_array_index(function->code_lines, guint, index);
            g_hash_table_add(own, GUINT_TO_POINTER(line));
            start = MIN(start, line);
        }
        GHashTable *common = g_hash_table_lookup(by_start, GUINT_TO_POINTER(start));
        if (common)
            g_hash_table_foreach_remove(common, is_absent, own);
        else
            g_hash_table_insert(by_start, GUINT_TO_POINTER(start), g_steal_pointer(&own));
    }
    g_autoptr(GList) sets = g_hash_table_get_values(by_start);
    for (const GList *set = sets; set; set = set->next) {
        g_autoptr(GList) lines = g_hash_table_get_keys(set->data);
        for (const GList *line = lines; line; line = line->next)
            g_hash_table_add(code_lines, line->data);
    }
}

static void add_runner(GArray **runners, guint test, const TkFeatureSet *blocks) {
    for (gsize index = 0; index < tk_feature_set_size(blocks); index++) {
        if (runners[tk_feature_site(blocks->features[index])])
            g_array_append_val(runners[tk_feature_site(blocks->features[index])], test);
    }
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
        for (gsize kind = 0; kind < G_N_ELEMENTS(tk_footprint_kinds); kind++)
            add_runner(runners, test,
                       tk_suite_test(suite, test)->profile.sets[tk_footprint_kinds[kind]]);
    }

    TkFileFootprints *file = g_new(TkFileFootprints, 1);
    *file = (TkFileFootprints){source, g_array_new(FALSE, FALSE, sizeof(TkFootprint)),
                               g_hash_table_new(NULL, NULL)};
    g_array_set_clear_func(file->footprints, clear_footprint);
    g_autoptr(GHashTable) functions = g_hash_table_new(NULL, NULL);
    g_auto(TkSections) sections = tk_sections_find(source->text->str, tk_language_of(source->file));
    for (guint32 number = 0; number < site_count; number++) {
        const TkSite *site = tk_sites_get(suite->sites, number);
        if (runners[number] && (runners[number]->len > 0 || site->runs_outside_tests))
            add_footprint(file, functions, &sections,
                          (TkFootprint){number, site, .tests = runners[number]});
        else if (runners[number])
            g_array_unref(runners[number]);
    }
    g_autoptr(GList) list = g_hash_table_get_keys(functions);
    add_code_lines(file->code_lines, list);
    return file;
}

void tk_footprints_free(TkFileFootprints *file) {
    g_array_unref(file->footprints);
    g_hash_table_unref(file->code_lines);
    g_free(file);
}

gboolean tk_footprint_is_between(const TkFileFootprints *file, const TkFootprint *footprint,
                                 TkLineRange lines) {
    for (guint index = 0; footprint->is_current && index < footprint->block->place_count; index++) {
        TkPlace place = footprint->block->places[index];
        if (place.line >= lines.first && place.line <= lines.last &&
            g_str_equal(place.file, file->source->file))
            return TRUE;
    }
    return FALSE;
}

gboolean tk_footprint_is_within(const TkFileFootprints *file, const TkFootprint *footprint,
                                const GArray *ranges) {
    for (guint index = 0; index < ranges->len; index++) {
        if (tk_footprint_is_between(file, footprint, g_array_index(ranges, TkLineRange, index)))
            return TRUE;
    }
    return FALSE;
}
