#include "backends/native/instrument/data_hash.h"

#include "util/hash.h"

#include <string.h>

enum {
    DEEPEST_REFERENCE = 100
};

static guint64 hash_label(const TkAssembly *assembly, const char *label, GHashTable *known,
                          guint depth);

/* The compiler numbers its labels through the whole file, so those count only by what they hold. */
static guint64 hash_data(const TkAssembly *assembly, const TkLine *line, GHashTable *known,
                         guint depth) {
    guint64 hash = g_str_hash(line->word);
    for (const char *cursor = line->operands; *cursor;) {
        const char *start = cursor;
        g_autofree char *symbol = *line->operands == '"' ? NULL : tk_assembly_next_symbol(&cursor);
        if (!symbol)
            return tk_hash_text(hash, start);
        hash =
            tk_hash_bytes(hash, start, cursor - start - (strchr(symbol, '.') ? strlen(symbol) : 0));
        hash = tk_hash_join(hash, hash_label(assembly, symbol, known, depth + 1));
    }
    return hash;
}

/* 0 for one that labels no data here, and for one that refers to itself. */
static guint64 hash_label(const TkAssembly *assembly, const char *label, GHashTable *known,
                          guint depth) {
    gpointer key = NULL;
    if (depth > DEEPEST_REFERENCE ||
        !g_hash_table_lookup_extended(assembly->data_labels, label, NULL, &key))
        return 0;
    guint64 *result = g_hash_table_lookup(known, key);
    if (result)
        return *result;
    result = g_new0(guint64, 1);
    g_hash_table_insert(known, key, result);
    guint first = 0;
    guint end = 0;
    guint64 hash = 0;
    for (tk_assembly_data(assembly, label, &first, &end); first < end; first++) {
        const TkLine *line = tk_assembly_line(assembly, first);
        if (line->kind == TK_LINE_DATA)
            hash = tk_hash_join(hash, hash_data(assembly, line, known, depth));
    }
    return *result = hash;
}

guint64 tk_data_hash(const TkGraph *graph, GHashTable *known) {
    guint64 hash = 0;
    for (guint index = graph->function->first; index < graph->function->end; index++) {
        const TkLine *line = tk_assembly_line(graph->assembly, index);
        for (const char *cursor = line->operands; line->kind == TK_LINE_INSTRUCTION && *cursor;) {
            g_autofree char *symbol = tk_assembly_next_symbol(&cursor);
            if (!symbol)
                break;
            hash = tk_hash_join(hash, hash_label(graph->assembly, symbol, known, 0));
        }
    }
    return hash;
}
