#include "record/catalog.h"

#include "suite/strings.h"
#include "suite/varint.h"

#include <string.h>

struct TkCatalog {
    TkInventory *inventory;
    GHashTable *test_functions;
    GHashTable *entries; /* by their description's bytes */
};

typedef struct {
    TkCatalog *catalog;
    TkByteReader bytes;
    TkCatalogEntry *entry;
    GPtrArray *files;
    GArray *blocks; /* of guint32: their sites */
    GArray *arcs;
    TkSiteMaker maker;
} Reader;

static void free_entry(gpointer data) {
    TkCatalogEntry *entry = data;
    g_free(entry->counters);
    g_free(entry->comparisons);
    g_free(entry->unreadable_path);
    g_free(entry);
}

TkCatalog *tk_catalog_new(TkInventory *inventory) {
    TkCatalog *catalog = g_new0(TkCatalog, 1);
    catalog->inventory = inventory;
    catalog->test_functions = tk_string_table_new();
    catalog->entries = g_hash_table_new_full(g_bytes_hash, g_bytes_equal,
                                             (GDestroyNotify)g_bytes_unref, free_entry);
    return catalog;
}

void tk_catalog_free(TkCatalog *catalog) {
    g_hash_table_unref(catalog->test_functions);
    g_hash_table_unref(catalog->entries);
    g_free(catalog);
}

TkInventory *tk_catalog_inventory(const TkCatalog *catalog) {
    return catalog->inventory;
}

static const char *read_string(TkByteReader *bytes) {
    const guint8 *end = memchr(bytes->next, '\0', bytes->end - bytes->next);
    const char *text = (const char *)bytes->next;
    bytes->has_failed |= end == NULL;
    bytes->next = end ? end + 1 : bytes->end;
    return end ? text : "";
}

void tk_catalog_add_test_function(TkCatalog *catalog, const char *name) {
    g_hash_table_add(catalog->test_functions, g_strdup(name));
}

static gboolean is_test_function(const TkCatalog *catalog, const char *name) {
    return g_hash_table_contains(catalog->test_functions, name) ||
           g_str_has_suffix(name, "::TestBody");
}

static gboolean read_function(Reader *reader) {
    TkInventory *inventory = reader->catalog->inventory;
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
                                        is_test_function(reader->catalog, function.name));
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
    TkCatalogEntry *entry = reader->entry;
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
    tk_inventory_note_gap(reader->catalog->inventory, what, reader->maker.function.name);
    reader->entry->unreadable_path = g_steal_pointer(&path);
}

static TkCatalogEntry *read_entry(TkCatalog *catalog, const TkWireDescription *description,
                                  TkChannel *channel, TkProbedCode *code) {
    TkCatalogEntry *entry = g_new0(TkCatalogEntry, 1);
    entry->header = *description;
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    g_autoptr(GArray) blocks = g_array_new(FALSE, FALSE, sizeof(guint32));
    g_autoptr(GArray) arcs = g_array_new(FALSE, FALSE, sizeof(TkFlowArc));
    const guint8 *start = (const guint8 *)description;
    Reader reader = {catalog, {start + sizeof *description, start + description->size, FALSE},
                     entry,   files,
                     blocks,  arcs};
    if (!read_function(&reader) || !read_sites(&reader)) {
        free_entry(entry);
        return NULL;
    }
    entry->has_sites = reader.maker.has_sites;
    catalog->inventory->has_optimised_code |=
        entry->has_sites && (description->flags & TK_WIRE_OPTIMISED);
    if (code && reader.maker.is_in_scope && (description->flags & TK_WIRE_FULL))
        read_flow(&reader, description, channel, code);
    return entry;
}

const TkCatalogEntry *tk_catalog_find(TkCatalog *catalog, TkChannel *channel,
                                      const TkTallyView *view, TkProbedCode *code) {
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
    TkCatalogEntry *entry = g_hash_table_lookup(catalog->entries, key);
    g_autofree char *path =
        entry && entry->unreadable_path ? tk_channel_string(channel, description->module) : NULL;
    /* Another program may hold the same function, and still be there. */
    if (entry && g_strcmp0(path, entry->unreadable_path) == 0)
        return entry;
    entry = read_entry(catalog, description, channel, code);
    if (entry)
        g_hash_table_insert(catalog->entries, g_steal_pointer(&key), entry);
    return entry;
}
