#include "suite/sites.h"
#include "util/hash.h"

struct TkSites {
    GArray *sites;
    GHashTable *numbers;
    GHashTable *functions;
    GHashTable *sources;
    GArray *outside;
    GStringChunk *strings;
};

static guint hash_function(gconstpointer key) {
    const TkFunction *function = key;
    return g_str_hash(function->symbol) ^ (guint)function->code_hash;
}

static gboolean are_equal_functions(gconstpointer first, gconstpointer second) {
    const TkFunction *left = first;
    const TkFunction *right = second;
    return left->code_hash == right->code_hash && g_str_equal(left->symbol, right->symbol) &&
           g_str_equal(left->file, right->file);
}

static void clear_site(gpointer site) {
    g_free(((TkSite *)site)->places);
}

static void free_function(gpointer function) {
    g_array_unref(((TkFunction *)function)->code_lines);
    g_free(function);
}

static void free_source(gpointer source) {
    g_string_free(((TkSource *)source)->text, TRUE);
    g_free(source);
}

TkSites *tk_sites_new(void) {
    TkSites *sites = g_new(TkSites, 1);
    sites->sites = g_array_new(FALSE, FALSE, sizeof(TkSite));
    g_array_set_clear_func(sites->sites, clear_site);
    sites->numbers = g_hash_table_new(g_str_hash, g_str_equal);
    sites->functions =
        g_hash_table_new_full(hash_function, are_equal_functions, free_function, NULL);
    sites->sources = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_source);
    sites->outside = g_array_new(FALSE, FALSE, sizeof(guint32));
    sites->strings = g_string_chunk_new(1 << 16);
    return sites;
}

void tk_sites_free(TkSites *sites) {
    g_array_unref(sites->sites);
    g_hash_table_unref(sites->numbers);
    g_hash_table_unref(sites->functions);
    g_hash_table_unref(sites->sources);
    g_array_unref(sites->outside);
    g_string_chunk_free(sites->strings);
    g_free(sites);
}

guint32 tk_sites_count(const TkSites *sites) {
    return sites->sites->len;
}

guint32 tk_sites_intern(TkSites *sites, const char *name) {
    gpointer number = NULL;
    if (g_hash_table_lookup_extended(sites->numbers, name, NULL, &number))
        return GPOINTER_TO_UINT(number);
    TkSite site = {.name = g_string_chunk_insert(sites->strings, name)};
    g_hash_table_insert(sites->numbers, (char *)site.name, GUINT_TO_POINTER(sites->sites->len));
    g_array_append_val(sites->sites, site);
    return sites->sites->len - 1;
}

TkSite *tk_sites_get(const TkSites *sites, guint32 number) {
    return &g_array_index(sites->sites, TkSite, number);
}

int tk_function_compare_names(const TkFunction *first, const TkFunction *second) {
    int order = g_strcmp0(first->file, second->file);
    if (order == 0)
        order = g_strcmp0(first->symbol, second->symbol);
    /* The functions of a stripped program share a stand-in for a symbol. */
    return order != 0 ? order : g_strcmp0(first->name, second->name);
}

const TkFunction *tk_sites_intern_function(TkSites *sites, const TkFunction *function) {
    TkFunction *known = g_hash_table_lookup(sites->functions, function);
    if (known)
        return known;
    known = g_memdup2(function, sizeof *function);
    known->file = g_string_chunk_insert_const(sites->strings, function->file);
    known->symbol = g_string_chunk_insert(sites->strings, function->symbol);
    known->name = g_string_chunk_insert(sites->strings, function->name);
    known->code_lines = g_array_new(FALSE, FALSE, sizeof(guint));
    g_hash_table_add(sites->functions, known);
    return known;
}

TkSource *tk_sites_add_source(TkSites *sites, const char *file, GString *text) {
    TkSource *source = g_hash_table_lookup(sites->sources, file);
    if (source) {
        g_string_free(text, TRUE);
        return source;
    }
    source = g_new(TkSource, 1);
    *source = (TkSource){g_string_chunk_insert_const(sites->strings, file),
                         tk_hash_source(text->str, text->len), text};
    g_hash_table_insert(sites->sources, (char *)source->file, source);
    return source;
}

GHashTable *tk_sites_sources(const TkSites *sites) {
    return sites->sources;
}

void tk_sites_mark_outside(TkSites *sites, const TkFeatureSet *blocks) {
    for (gsize index = 0; index < tk_feature_set_size(blocks); index++) {
        guint32 number = tk_feature_site(blocks->features[index]);
        if (!tk_sites_get(sites, number)->runs_outside_tests)
            g_array_append_val(sites->outside, number);
        tk_sites_get(sites, number)->runs_outside_tests = TRUE;
    }
}

const GArray *tk_sites_outside(const TkSites *sites) {
    return sites->outside;
}

char *tk_place_describe(TkPlace place) {
    return place.line ? g_strdup_printf("%s:%u", place.file, place.line) : g_strdup(place.file);
}

char *tk_site_describe(const TkSite *site) {
    if (!site->function)
        return g_strdup(site->name);
    if (site->place_count == 0)
        return g_strdup_printf("%s (%s)", site->function->name, site->function->file);
    return g_strdup_printf("%s (%s:%u)", site->function->name, site->places[0].file,
                           site->places[0].line);
}

guint32 tk_sites_add_part(TkSites *sites, const TkFunction *function, TkSitePart part,
                          guint ordinal) {
    return tk_sites_add_subpart(sites, function, part, ordinal, "");
}

guint32 tk_sites_find(const TkSites *sites, const char *name) {
    gpointer number = NULL;
    return g_hash_table_lookup_extended(sites->numbers, name, NULL, &number)
               ? GPOINTER_TO_UINT(number)
               : TK_NO_SITE;
}

char *tk_site_name(const TkFunction *function, TkSitePart part, guint ordinal, const char *label) {
    return g_strdup_printf("%s:%s@%016" G_GINT64_MODIFIER "x:%c%u%s%s", function->file,
                           function->symbol, function->code_hash, part, ordinal, *label ? "." : "",
                           label);
}

guint32 tk_sites_add_subpart(TkSites *sites, const TkFunction *function, TkSitePart part,
                             guint ordinal, const char *label) {
    g_autofree char *name = tk_site_name(function, part, ordinal, label);
    guint32 number = tk_sites_intern(sites, name);
    tk_sites_get(sites, number)->function = function;
    tk_sites_get(sites, number)->place_count = 0;
    return number;
}

void tk_sites_add_place(TkSites *sites, guint32 number, const char *file, guint line) {
    TkSite *site = tk_sites_get(sites, number);
    site->places = g_renew(TkPlace, site->places, site->place_count + 1);
    site->places[site->place_count++] =
        (TkPlace){g_string_chunk_insert_const(sites->strings, file), line};
}

gboolean tk_site_is_whole(const TkSite *site) {
    return site->function &&
           g_str_has_suffix(site->name, (const char[]){':', TK_PART_WHOLE, '0', '\0'});
}
