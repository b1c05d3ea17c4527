/* The hash is taken from the assembly text, before any address exists, so an object has the same
 * hashes in every program that it is linked into. Numbers that the compiler hands out file-wide
 * are left out. So is the text of string literals, which holds __FILE__ and __DATE__. */
#include "instrument/code_hash.h"

#include <string.h>

typedef struct {
    const TkGraph *graph;
    GString *text;
    GPtrArray *constants; /* labels of the compiler's own data, in order of first use */
} Hasher;

static void add_symbol(Hasher *hasher, const char *symbol) {
    guint block = tk_graph_block_at(hasher->graph, symbol);
    if (block != TK_NONE) {
        g_string_append_printf(hasher->text, "<%u>", block);
    } else if (g_str_has_prefix(symbol, ".L") && !strchr(symbol, '$')) {
        guint index = hasher->constants->len;
        if (!g_ptr_array_find_with_equal_func(hasher->constants, symbol, g_str_equal, &index))
            g_ptr_array_add(hasher->constants, g_strdup(symbol));
        g_string_append_printf(hasher->text, "[%u]", index);
    } else {
        /* gcc numbers a function's static variables: `counter.3`. */
        const char *dot = strrchr(symbol, '.');
        gsize length = dot && g_ascii_isdigit(dot[1]) ? (gsize)(dot - symbol) : strlen(symbol);
        g_string_append_len(hasher->text, symbol, (gssize)length);
    }
}

static void add_line(Hasher *hasher, const TkLine *line) {
    g_string_append(hasher->text, line->word);
    g_string_append_c(hasher->text, ' ');
    const char *cursor = line->operands;
    while (*cursor) {
        const char *start = cursor;
        g_autofree char *symbol = tk_assembly_next_symbol(&cursor);
        g_string_append_len(hasher->text, start, cursor - start - (symbol ? strlen(symbol) : 0));
        if (symbol)
            add_symbol(hasher, symbol);
        if (g_str_has_prefix(cursor, "@PLT"))
            cursor += strlen("@PLT");
    }
    g_string_append_c(hasher->text, '\n');
}

guint64 tk_code_hash(const TkGraph *graph) {
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GPtrArray) constants = g_ptr_array_new_with_free_func(g_free);
    Hasher hasher = {graph, text, constants};
    for (guint index = graph->function->first; index < graph->function->end; index++) {
        const TkLine *line = tk_assembly_line(graph->assembly, index);
        /* gcc lets its debugging labels stray into `asm` statements. */
        if (line->kind == TK_LINE_INSTRUCTION ||
            (line->kind == TK_LINE_INLINE && !g_str_has_prefix(line->word, ".L")))
            add_line(&hasher, line);
    }
    for (guint index = 0; index < constants->len; index++) {
        guint first = 0;
        guint end = 0;
        tk_assembly_data(graph->assembly, constants->pdata[index], &first, &end);
        for (; first < end; first++)
            add_line(&hasher, tk_assembly_line(graph->assembly, first));
    }

    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text->str, -1);
    digest[2 * sizeof(guint64)] = '\0';
    return g_ascii_strtoull(digest, NULL, 16);
}
