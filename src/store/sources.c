#include "store/sources.h"

#include "store/blob.h"

enum {
    COMPRESSION_LEVEL = 3
};

static void save_text(TkStore *store, const TkSource *source) {
    if (!source || source->text->len == 0 || !g_hash_table_add(store->saved, (gpointer)source))
        return;
    g_autoptr(GBytes) blob = tk_blob_pack(source->text, COMPRESSION_LEVEL);
    tk_database_run(store, "INSERT OR REPLACE INTO source VALUES (?, ?, ?)", "sbi", source->file,
                    blob, (gint64)source->is_test_code);
}

void tk_save_test_code(TkStore *store, const TkSites *sites) {
    if (store->sources_seen == g_hash_table_size(tk_sites_sources(sites)))
        return;
    store->sources_seen = g_hash_table_size(tk_sites_sources(sites));
    g_autoptr(GList) files =
        g_list_sort(g_hash_table_get_keys(tk_sites_sources(sites)), (GCompareFunc)g_strcmp0);
    for (const GList *file = files; file; file = file->next) {
        const TkSource *source = g_hash_table_lookup(tk_sites_sources(sites), file->data);
        if (source->is_test_code)
            save_text(store, source);
    }
}

gint64 tk_save_function(TkStore *store, const TkSites *sites, const TkFunction *function) {
    gint64 id = GPOINTER_TO_UINT(g_hash_table_lookup(store->saved, function));
    if (id > 0)
        return id;
    id = tk_database_run(store,
                         "INSERT INTO function (file, symbol, code_hash, name, source_hash, "
                         "optimised) VALUES (?1, ?2, ?3, ?4, ?5, ?6) ON CONFLICT DO UPDATE "
                         "SET name = ?4, source_hash = ?5, optimised = ?6 RETURNING id",
                         "ssisii", function->file, function->symbol, (gint64)function->code_hash,
                         function->name, (gint64)function->source_hash,
                         (gint64)function->is_optimised);
    g_hash_table_insert(store->saved, (gpointer)function, GUINT_TO_POINTER((guint)id));
    tk_database_run(store, "DELETE FROM code_line WHERE function = ?", "i", id);
    for (guint index = 0; index < function->code_lines->len; index++)
        tk_database_run(store, "INSERT OR IGNORE INTO code_line VALUES (?, ?)", "ii", id,
                        (gint64)g_array_index(function->code_lines, guint, index));
    save_text(store, g_hash_table_lookup(tk_sites_sources(sites), function->file));
    return id;
}

static void load_texts(TkStore *store, TkSites *sites) {
    sqlite3_stmt *row = tk_database_query(store, "SELECT file, text, test_code FROM source", "");
    while (tk_database_next_row(store, row)) {
        const void *data = sqlite3_column_blob(row, 1);
        gsize size = 0;
        g_autofree char *text = (char *)tk_blob_unpack(data, sqlite3_column_bytes(row, 1), &size);
        if (text && tk_column_text(row, 0))
            tk_sites_add_source(sites, tk_column_text(row, 0), g_string_new_len(text, (gssize)size))
                ->is_test_code = sqlite3_column_int(row, 2);
        else
            tk_database_report_damage(store, "a source file is unreadable");
    }
}

static void load_code_lines(TkStore *store, TkSites *sites) {
    sqlite3_stmt *row = tk_database_query(
        store,
        "SELECT first, line FROM code_line JOIN (SELECT function, min(id) AS first FROM site "
        "GROUP BY function) USING (function) WHERE first BETWEEN 0 AND ?",
        "i", (gint64)tk_sites_count(sites) - 1);
    while (tk_database_next_row(store, row)) {
        const TkFunction *function = tk_sites_get(sites, sqlite3_column_int(row, 0))->function;
        guint line = sqlite3_column_int(row, 1);
        if (function)
            g_array_append_val(function->code_lines, line);
    }
}

static void load_outside(TkStore *store, TkSites *sites) {
    sqlite3_stmt *row =
        tk_database_query(store,
                          "SELECT site FROM outside WHERE site BETWEEN 0 AND ? AND recording IN "
                          "(SELECT recording FROM test WHERE NOT retired)",
                          "i", (gint64)tk_sites_count(sites) - 1);
    g_autoptr(GArray) items = tk_items_new();
    while (tk_database_next_row(store, row))
        tk_items_add(items, tk_feature(sqlite3_column_int(row, 0), 0), 1);
    g_autoptr(TkFeatureSet) blocks = tk_feature_set_new(items);
    tk_sites_mark_outside(sites, blocks);
}

void tk_load_sources(TkStore *store, TkSites *sites) {
    load_texts(store, sites);
    load_code_lines(store, sites);
    load_outside(store, sites);
}
