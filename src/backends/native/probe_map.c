#include "backends/native/probe_map.h"

#include "util/strings.h"
#include "util/varint.h"

#include <string.h>

struct TkProbeMap {
    TkInventory *inventory;
    GHashTable *test_functions;
    GHashTable *entries; /* by their description's bytes */
};

typedef struct {
    TkProbeMap *probe_map;
    TkByteReader bytes;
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
    g_free(entry->unreadable_path);
    g_free(entry);
}

TkProbeMap *tk_probe_map_new(TkInventory *inventory) {
    TkProbeMap *probe_map = g_new0(TkProbeMap, 1);
    probe_map->inventory = inventory;
    probe_map->test_functions = tk_string_table_new();
    probe_map->entries = g_hash_table_new_full(g_bytes_hash, g_bytes_equal,
                                               (GDestroyNotify)g_bytes_unref, free_entry);
    return probe_map;
}

void tk_probe_map_free(TkProbeMap *probe_map) {
    g_hash_table_unref(probe_map->test_functions);
    g_hash_table_unref(probe_map->entries);
    g_free(probe_map);
}

TkInventory *tk_probe_map_inventory(const TkProbeMap *probe_map) {
    return probe_map->inventory;
}

static const char *read_string(TkByteReader *bytes) {
    const guint8 *end = memchr(bytes->next, '\0', bytes->end - bytes->next);
    const char *text = (const char *)bytes->next;
    bytes->has_failed |= end == NULL;
    bytes->next = end ? end + 1 : bytes->end;
    return end ? text : "";
}

void tk_probe_map_add_test_function(TkProbeMap *probe_map, const char *name) {
    g_hash_table_add(probe_map->test_functions, g_strdup(name));
}

static gboolean is_test_function(const TkProbeMap *probe_map, const char *name) {
    return g_hash_table_contains(probe_map->test_functions, name) ||
           g_str_has_suffix(name, "::TestBody");
}

static gboolean read_function(Reader *reader) {
    TkInventory *inventory = reader->probe_map->inventory;
    TkFunction function = {.code_hash = reader->entry->header.code_hash,
                           .is_optimised = (reader->entry->header.flags & TK_WIRE_OPTIMISED) != 0};
    function.name = read_string(&reader->bytes);
    function.symbol = read_string(&reader->bytes);
    for (gsize count = tk_varint_read_length(&reader->bytes); count > 0; count--) {
        const char *path = read_string(&reader->bytes);
        if (path[0] != '/')
            return FALSE;
        g_ptr_array_add(
            reader->files,
            tk_inventory_file(inventory, path, tk_scope_classify(inventory->scope, path)));
    }
    if (reader->bytes.has_failed || reader->files->len == 0)
        return FALSE;
    reader->maker = tk_site_maker_start(inventory, function, reader->files->pdata[0], reader->files,
                                        is_test_function(reader->probe_map, function.name));
    return TRUE;
}

static guint32 read_site(Reader *reader, TkSitePart part, guint ordinal, gsize place_count) {
    g_autoptr(GArray) places = g_array_new(FALSE, FALSE, sizeof(TkFlowPlace));
    for (; place_count > 0; place_count--) {
        TkFlowPlace place = {(guint32)tk_varint_read_below(&reader->bytes, reader->files->len)};
        place.line = (guint32)tk_varint_read(&reader->bytes);
        g_array_append_val(places, place);
    }
    return tk_site_maker_add(&reader->maker, part, ordinal, places);
}

static gboolean read_sites(Reader *reader) {
    TkByteReader *bytes = &reader->bytes;
    TkProbeMapEntry *entry = reader->entry;
    gsize block_count = tk_varint_read_length(bytes);
    if (block_count == 0 || entry->header.counters > entry->header.size ||
        entry->header.comparisons > entry->header.size)
        return FALSE;
    g_array_set_size(reader->blocks, block_count);
    guint32 *blocks = &g_array_index(reader->blocks, guint32, 0);
    for (guint block = 0; block < block_count; block++)
        blocks[block] = read_site(reader, TK_PART_BLOCK, block, tk_varint_read_length(bytes));

    entry->counters = g_new(TkCounter, entry->header.counters);
    for (guint index = 0; index < entry->header.counters; index++) {
        guint32 from = tk_varint_read_below(bytes, block_count + 1);
        guint32 to = tk_varint_read_below(bytes, block_count);
        entry->counters[index] = (TkCounter){from > 0 ? blocks[from - 1] : TK_NO_SITE, blocks[to]};
        if (from > 0)
            g_array_append_vals(reader->arcs, &(TkFlowArc){from - 1, to}, 1);
    }
    entry->comparisons = g_new(guint32, entry->header.comparisons);
    for (guint index = 0; index < entry->header.comparisons; index++)
        entry->comparisons[index] = read_site(reader, TK_PART_COMPARISON, index, 1);
    return !bytes->has_failed;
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
    TkProbeMapEntry *entry = g_new0(TkProbeMapEntry, 1);
    entry->header = *description;
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    g_autoptr(GArray) blocks = g_array_new(FALSE, FALSE, sizeof(guint32));
    g_autoptr(GArray) arcs = g_array_new(FALSE, FALSE, sizeof(TkFlowArc));
    const guint8 *start = (const guint8 *)description;
    Reader reader = {probe_map, {start + sizeof *description, start + description->size, FALSE},
                     entry,     files,
                     blocks,    arcs};
    if (!read_function(&reader) || !read_sites(&reader)) {
        free_entry(entry);
        return NULL;
    }
    entry->has_sites = reader.maker.has_sites;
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
