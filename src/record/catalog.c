#include "record/catalog.h"

#include "suite/varint.h"

#include <string.h>

typedef struct {
    char *path;
    const char *name;
    TkSourceKind kind;
    gboolean holds_function;
} Source;

struct TkCatalog {
    TkSites *sites;
    const TkScope *scope;
    GHashTable *test_functions;
    GHashTable *entries; /* by their description's bytes */
    GHashTable *sources; /* by path */
    gboolean has_inlined_code;
    gboolean has_optimised_code;
};

typedef struct {
    TkCatalog *catalog;
    TkByteReader bytes;
    TkCatalogEntry *entry;
    GPtrArray *sources;
    TkFunction function;
    gboolean is_in_scope;
} Reader;

static void free_entry(gpointer data) {
    TkCatalogEntry *entry = data;
    g_free(entry->counters);
    g_free(entry->comparisons);
    g_free(entry);
}

static void free_source(gpointer source) {
    g_free(((Source *)source)->path);
    g_free(source);
}

TkCatalog *tk_catalog_new(TkSites *sites, const TkScope *scope) {
    TkCatalog *catalog = g_new0(TkCatalog, 1);
    catalog->sites = sites;
    catalog->scope = scope;
    catalog->test_functions = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    catalog->entries = g_hash_table_new_full(g_bytes_hash, g_bytes_equal,
                                             (GDestroyNotify)g_bytes_unref, free_entry);
    catalog->sources = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_source);
    return catalog;
}

void tk_catalog_free(TkCatalog *catalog) {
    g_hash_table_unref(catalog->test_functions);
    g_hash_table_unref(catalog->entries);
    g_hash_table_unref(catalog->sources);
    g_free(catalog);
}

static const char *read_string(TkByteReader *bytes) {
    const guint8 *end = memchr(bytes->next, '\0', bytes->end - bytes->next);
    const char *text = (const char *)bytes->next;
    bytes->has_failed |= end == NULL;
    bytes->next = end ? end + 1 : bytes->end;
    return end ? text : "";
}

static Source *find_source(TkCatalog *catalog, const char *path) {
    Source *source = g_hash_table_lookup(catalog->sources, path);
    if (source)
        return source;
    source = g_new0(Source, 1);
    source->path = g_strdup(path);
    source->name = tk_scope_name(catalog->scope, source->path);
    source->kind = tk_scope_classify(catalog->scope, path);
    g_hash_table_insert(catalog->sources, source->path, source);
    return source;
}

void tk_catalog_add_test_function(TkCatalog *catalog, const char *name) {
    g_hash_table_add(catalog->test_functions, g_strdup(name));
}

static gboolean is_test_function(const TkCatalog *catalog, const char *name) {
    return g_hash_table_contains(catalog->test_functions, name) ||
           g_str_has_suffix(name, "::TestBody");
}

static gboolean read_function(Reader *reader) {
    reader->function.name = read_string(&reader->bytes);
    reader->function.symbol = read_string(&reader->bytes);
    reader->function.code_hash = reader->entry->header.code_hash;
    for (gsize count = tk_varint_read_length(&reader->bytes); count > 0; count--) {
        const char *path = read_string(&reader->bytes);
        if (path[0] != '/')
            return FALSE;
        g_ptr_array_add(reader->sources, find_source(reader->catalog, path));
    }
    if (reader->bytes.has_failed || reader->sources->len == 0)
        return FALSE;
    Source *source = reader->sources->pdata[0];
    source->holds_function = TRUE;
    reader->function.file = source->name;
    reader->is_in_scope = source->kind == TK_SOURCE_RECORDED &&
                          !is_test_function(reader->catalog, reader->function.name);
    return TRUE;
}

static guint32 make_site(Reader *reader, char letter, guint ordinal) {
    TkSites *sites = reader->catalog->sites;
    const TkFunction *function = tk_sites_intern_function(sites, &reader->function);
    g_autofree char *name = g_strdup_printf("%s:%s@%016" G_GINT64_MODIFIER "x:%c%u", function->file,
                                            function->symbol, function->code_hash, letter, ordinal);
    guint32 number = tk_sites_intern(sites, name);
    tk_sites_get(sites, number)->function = function;
    tk_sites_get(sites, number)->place_count = 0;
    reader->entry->has_sites = TRUE;
    return number;
}

/* In a function that is out of scope, only code inlined from a recorded file makes a site. */
static guint32 read_site(Reader *reader, char letter, guint ordinal, gsize place_count) {
    guint32 site = reader->is_in_scope ? make_site(reader, letter, ordinal) : TK_NO_SITE;
    for (; place_count > 0; place_count--) {
        guint file = (guint)tk_varint_read_below(&reader->bytes, reader->sources->len);
        guint line = (guint)tk_varint_read(&reader->bytes);
        const Source *source = reader->sources->pdata[file];
        gboolean is_inlined =
            source != reader->sources->pdata[0] && source->kind == TK_SOURCE_RECORDED;
        if (!reader->is_in_scope && !is_inlined)
            continue;
        if (site == TK_NO_SITE)
            site = make_site(reader, letter, ordinal);
        tk_sites_add_place(reader->catalog->sites, site, source->name, line);
    }
    return site;
}

static gboolean read_sites(Reader *reader) {
    TkByteReader *bytes = &reader->bytes;
    TkCatalogEntry *entry = reader->entry;
    gsize block_count = tk_varint_read_length(bytes);
    if (block_count == 0 || entry->header.counters > entry->header.size ||
        entry->header.comparisons > entry->header.size)
        return FALSE;
    g_autofree guint32 *blocks = g_new(guint32, block_count);
    for (guint block = 0; block < block_count; block++)
        blocks[block] = read_site(reader, 'b', block, tk_varint_read_length(bytes));

    entry->counters = g_new(TkCounter, entry->header.counters);
    for (guint index = 0; index < entry->header.counters; index++) {
        gsize from = tk_varint_read_below(bytes, block_count + 1);
        gsize to = tk_varint_read_below(bytes, block_count);
        entry->counters[index] = (TkCounter){from > 0 ? blocks[from - 1] : TK_NO_SITE, blocks[to]};
    }
    entry->comparisons = g_new(guint32, entry->header.comparisons);
    for (guint index = 0; index < entry->header.comparisons; index++)
        entry->comparisons[index] = read_site(reader, 'c', index, 1);
    return !bytes->has_failed;
}

static TkCatalogEntry *read_entry(TkCatalog *catalog, GBytes *description) {
    gsize size = 0;
    const guint8 *data = g_bytes_get_data(description, &size);
    TkCatalogEntry *entry = g_new0(TkCatalogEntry, 1);
    memcpy(&entry->header, data, sizeof entry->header);
    g_autoptr(GPtrArray) sources = g_ptr_array_new();
    Reader reader = {catalog, {data + sizeof entry->header, data + size, FALSE}, entry, sources};
    if (entry->header.size != size || !read_function(&reader) || !read_sites(&reader)) {
        free_entry(entry);
        return NULL;
    }
    const Source *home = sources->pdata[0];
    catalog->has_inlined_code |=
        entry->has_sites && !reader.is_in_scope && home->kind != TK_SOURCE_SYSTEM;
    catalog->has_optimised_code |= entry->has_sites && (entry->header.flags & TK_WIRE_OPTIMISED);
    return entry;
}

const TkCatalogEntry *tk_catalog_find(TkCatalog *catalog, const void *data, gsize size) {
    if (size < sizeof(TkWireDescription))
        return NULL;
    /* A copy, as a running program can still change the original. Only the slot differs between
     * the programs that a function is linked into. */
    TkWireDescription *copy = g_memdup2(data, size);
    copy->slot = 0;
    g_autoptr(GBytes) description = g_bytes_new_take(copy, size);
    TkCatalogEntry *entry = g_hash_table_lookup(catalog->entries, description);
    if (entry)
        return entry;
    entry = read_entry(catalog, description);
    if (entry)
        g_hash_table_insert(catalog->entries, g_steal_pointer(&description), entry);
    return entry;
}

static int compare_names(gconstpointer first, gconstpointer second) {
    return strcmp(*(const char *const *)first, *(const char *const *)second);
}

GPtrArray *tk_catalog_files(const TkCatalog *catalog, TkSourceKind kind) {
    GPtrArray *names = g_ptr_array_new();
    GHashTableIter iterator;
    const Source *source = NULL;
    g_hash_table_iter_init(&iterator, catalog->sources);
    while (g_hash_table_iter_next(&iterator, NULL, (gpointer *)&source)) {
        if (source->holds_function && source->kind == kind)
            g_ptr_array_add(names, (char *)source->name);
    }
    g_ptr_array_sort(names, compare_names);
    return names;
}

gboolean tk_catalog_has_inlined_code(const TkCatalog *catalog) {
    return catalog->has_inlined_code;
}

gboolean tk_catalog_has_optimised_code(const TkCatalog *catalog) {
    return catalog->has_optimised_code;
}
