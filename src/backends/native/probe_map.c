#include "backends/native/probe_map.h"

#include "backends/native/description.h"
#include "backends/native/instrument/assembly.h"
#include "backends/native/test_functions.h"
#include "formats/input.h"
#include "source/outline.h"
#include "source/sections.h"
#include "util/hash.h"
#include "util/strings.h"

#include <string.h>

struct TkProbeMap {
    TkInventory *inventory;
    GHashTable *test_functions;
    /* By TkSourceFile: a GArray of the TkLineRange of tests among its code. */
    GHashTable *test_lines;
    GHashTable *entries; /* by their description's bytes */
};

typedef struct {
    TkProbeMap *probe_map;
    const TkDescription *description;
    TkProbeMapEntry *entry;
    GPtrArray *files;
    GArray *blocks; /* of guint32: their sites */
    GArray *arcs;
    TkSiteMaker maker;
} Reader;

static void free_entry(gpointer data) {
    TkProbeMapEntry *entry = data;
    g_free(entry->counters);
    g_free(entry->comparisons);
    g_array_unref(entry->results);
    g_ptr_array_unref(entry->loops);
    g_free(entry->unreadable_path);
    g_free(entry);
}

TkProbeMap *tk_probe_map_new(TkInventory *inventory) {
    TkProbeMap *probe_map = g_new0(TkProbeMap, 1);
    probe_map->inventory = inventory;
    probe_map->test_functions = tk_string_table_new();
    probe_map->test_lines = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    probe_map->entries = g_hash_table_new_full(g_bytes_hash, g_bytes_equal,
                                               (GDestroyNotify)g_bytes_unref, free_entry);
    return probe_map;
}

void tk_probe_map_free(TkProbeMap *probe_map) {
    g_hash_table_unref(probe_map->test_functions);
    g_hash_table_unref(probe_map->test_lines);
    g_hash_table_unref(probe_map->entries);
    g_free(probe_map);
}

TkInventory *tk_probe_map_inventory(const TkProbeMap *probe_map) {
    return probe_map->inventory;
}

void tk_probe_map_add_test_function(TkProbeMap *probe_map, const char *name) {
    g_hash_table_add(probe_map->test_functions, g_strdup(name));
}

static gboolean is_test_function(const TkProbeMap *probe_map, const char *name) {
    return g_hash_table_contains(probe_map->test_functions, name) || tk_is_case_function(name) ||
           g_str_equal(name, TK_HARNESS_NAME);
}

static GArray *find_test_lines(const TkSourceFile *file) {
    GArray *ranges = g_array_new(FALSE, FALSE, sizeof(TkLineRange));
    const TkLanguage *language = tk_language_of(file->path);
    g_autoptr(GString) text = language && language->lines && file->kind == TK_SOURCE_RECORDED
                                  ? tk_input_read_source(file->path)
                                  : NULL;
    if (!text)
        return ranges;
    g_auto(TkSections) sections = tk_sections_find(text->str, language);
    for (guint index = 0; index < sections.sections->len; index++) {
        const TkSection *section = tk_section_at(&sections, index);
        if (section->is_test)
            g_array_append_vals(ranges, &(TkLineRange){section->first, section->last}, 1);
    }
    return ranges;
}

/* In Rust, tests stand in the files of the code under test. */
static gboolean stands_among_tests(const Reader *reader) {
    const TkSourceFile *home = reader->files->pdata[0];
    GArray *ranges = g_hash_table_lookup(reader->probe_map->test_lines, home);
    if (!ranges)
        g_hash_table_insert(reader->probe_map->test_lines, (gpointer)home,
                            ranges = find_test_lines(home));
    const GPtrArray *blocks = reader->description->blocks;
    const GArray *places = blocks->len > 0 ? blocks->pdata[0] : NULL;
    guint line = places && places->len > 0 ? g_array_index(places, TkFlowPlace, 0).line : 0;
    for (guint index = 0; index < ranges->len; index++) {
        TkLineRange range = g_array_index(ranges, TkLineRange, index);
        if (range.first <= line && line <= range.last)
            return TRUE;
    }
    return FALSE;
}

/* It only runs declarations, and has the line of each test that registers itself. */
static gboolean is_initialiser(const char *name) {
    return tk_has_any_prefix(name,
                             (const char *[]){"_GLOBAL__", "__static_initialization",
                                              "__cxx_global_var_init", TK_HARNESS_NAME, NULL});
}

static void read_function(Reader *reader) {
    TkInventory *inventory = reader->probe_map->inventory;
    const TkDescription *own = reader->description;
    for (guint index = 0; index < own->files->len; index++) {
        const char *path = own->files->pdata[index];
        g_ptr_array_add(
            reader->files,
            tk_inventory_file(inventory, path, tk_scope_classify(inventory->scope, path)));
    }
    TkFunction function = {.symbol = own->symbol,
                           .name = own->name,
                           .code_hash = own->header.code_hash,
                           .source_hash = own->source_hash,
                           .is_optimised = (own->header.flags & TK_WIRE_OPTIMISED) != 0};
    reader->maker = tk_site_maker_start(inventory, function, reader->files->pdata[0], reader->files,
                                        is_test_function(reader->probe_map, function.name) ||
                                            stands_among_tests(reader));
}

static TkFunctionTrace trace_of(const Reader *reader) {
    const TkDescription *own = reader->description;
    TkFunctionTrace trace = {
        .identity =
            tk_hash_join(tk_hash_text(own->header.code_hash, own->symbol), own->header.data_hash),
        .code_hash = own->header.code_hash,
        .name = tk_intern_text(own->name),
        .home = reader->files->pdata[0],
        .is_in_scope = reader->maker.is_in_scope,
        .first_line = G_MAXUINT};
    for (guint block = 0; block < own->blocks->len; block++) {
        const GArray *places = own->blocks->pdata[block];
        for (guint index = 0; index < places->len; index++) {
            TkFlowPlace place = g_array_index(places, TkFlowPlace, index);
            trace.first_line = MIN(trace.first_line, place.file == 0 ? place.line : G_MAXUINT);
            trace.last_line = MAX(trace.last_line, place.file == 0 ? place.line : 0);
        }
    }
    return trace;
}

/* Puts a block's site in place of its number. */
static void to_site(const Reader *reader, guint32 *block) {
    *block = *block == TK_FLOW_ENTRY ? TK_NO_SITE : g_array_index(reader->blocks, guint32, *block);
}

static void read_sites(Reader *reader) {
    const TkDescription *own = reader->description;
    TkProbeMapEntry *entry = reader->entry;
    for (guint block = 0; block < own->blocks->len; block++) {
        guint32 site =
            tk_site_maker_add(&reader->maker, TK_PART_BLOCK, block, own->blocks->pdata[block]);
        g_array_append_val(reader->blocks, site);
    }
    entry->counters = g_new(TkCounter, own->edges->len);
    for (guint index = 0; index < own->edges->len; index++) {
        TkFlowArc edge = g_array_index(own->edges, TkFlowArc, index);
        if (edge.from != TK_FLOW_ENTRY)
            g_array_append_val(reader->arcs, edge);
        to_site(reader, &edge.from);
        to_site(reader, &edge.to);
        entry->counters[index] = (TkCounter){edge.from, edge.to};
    }
    entry->comparisons = g_new(guint32, own->comparisons->len);
    g_autoptr(GArray) place = g_array_new(FALSE, FALSE, sizeof(TkFlowPlace));
    for (guint index = 0; index < own->comparisons->len; index++) {
        g_array_append_val(g_array_set_size(place, 0),
                           g_array_index(own->comparisons, TkFlowPlace, index));
        entry->comparisons[index] =
            tk_site_maker_add(&reader->maker, TK_PART_COMPARISON, index, place);
    }
    entry->results = g_array_ref(own->results);
    for (guint index = 0; index < own->results->len; index++)
        to_site(reader, &g_array_index(entry->results, guint32, index));
    entry->loops = g_ptr_array_ref(own->loops);
    for (guint index = 0; index < own->loops->len; index++)
        to_site(reader, &g_array_index((GArray *)entry->loops->pdata[index], guint32, 0));
}

static void read_flow(Reader *reader, const TkWireDescription *description, TkChannel *channel,
                      TkProbedCode *code) {
    g_autofree char *path = tk_channel_string(channel, description->module);
    TkProbedFunction function = {path, description, reader->blocks->len, reader->arcs,
                                 reader->files->len};
    g_auto(TkFlow) flow = {0};
    g_autoptr(GError) cause = NULL;
    if (tk_probed_code_flow(code, &function, &flow, &cause)) {
        g_autoptr(GPtrArray) names = tk_source_file_names(reader->files);
        tk_site_maker_add_flow(&reader->maker, &flow, (void *)reader->blocks->data, names);
        return;
    }
    g_autofree char *what = g_strdup_printf("no def-use pairs (%s)", cause->message);
    tk_inventory_note_gap(reader->probe_map->inventory, what, reader->maker.function.name);
    reader->entry->unreadable_path = g_steal_pointer(&path);
}

static TkProbeMapEntry *read_entry(TkProbeMap *probe_map, const TkWireDescription *description,
                                   TkChannel *channel, TkProbedCode *code) {
    g_auto(TkDescription) own = {0};
    if (!tk_description_read(description, description->size, &own))
        return NULL;
    TkProbeMapEntry *entry = g_new0(TkProbeMapEntry, 1);
    entry->header = *description;
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    g_autoptr(GArray) blocks = g_array_new(FALSE, FALSE, sizeof(guint32));
    g_autoptr(GArray) arcs = g_array_new(FALSE, FALSE, sizeof(TkFlowArc));
    Reader reader = {probe_map, &own, entry, files, blocks, arcs};
    read_function(&reader);
    read_sites(&reader);
    entry->trace = trace_of(&reader);
    entry->has_sites = reader.maker.has_sites;
    entry->trace.site =
        is_initialiser(own.name) ? TK_NO_SITE : tk_site_maker_add_whole(&reader.maker, own.blocks);
    probe_map->inventory->has_optimised_code |=
        entry->has_sites && (description->flags & TK_WIRE_OPTIMISED);
    if (code && reader.maker.is_in_scope && (description->flags & TK_WIRE_FULL))
        read_flow(&reader, description, channel, code);
    return entry;
}

const TkProbeMapEntry *tk_probe_map_find(TkProbeMap *probe_map, TkChannel *channel,
                                         const TkCounterSetView *view, TkProbedCode *code) {
    gsize size = view->sizes.size;
    if (size < sizeof(TkWireDescription))
        return NULL;
    /* A copy, as a running program can still change the original. */
    g_autofree TkWireDescription *description = g_memdup2(view->description, size);
    if (description->size != size)
        return NULL;
    TkWireDescription *unlinked = g_memdup2(description, size);
    memset(&unlinked->slot, 0, sizeof *unlinked - offsetof(TkWireDescription, slot));
    g_autoptr(GBytes) key = g_bytes_new_take(unlinked, size);
    TkProbeMapEntry *entry = g_hash_table_lookup(probe_map->entries, key);
    g_autofree char *path =
        entry && entry->unreadable_path ? tk_channel_string(channel, description->module) : NULL;
    /* Another program may hold the same function, and still be there. */
    if (entry && g_strcmp0(path, entry->unreadable_path) == 0)
        return entry;
    entry = read_entry(probe_map, description, channel, code);
    if (entry)
        g_hash_table_insert(probe_map->entries, g_steal_pointer(&key), entry);
    return entry;
}
