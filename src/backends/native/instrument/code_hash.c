/* The hash is taken from the assembly text, before any address exists, so an object has the same
 * hashes in every program that it is linked into. Numbers that the compiler hands out file-wide
 * are left out. So are the things that change when code only moves: the text of string literals,
 * which holds __FILE__, and the line numbers that assertions pass. */
#include "backends/native/instrument/code_hash.h"

#include "util/strings.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const TkGraph *graph;
    GString *text;
    gboolean has_assertions;
    GPtrArray *constants; /* labels of the compiler's own data, in order of first use */
    GPtrArray *users;     /* the line (TkLine) that first used each */
} Hasher;

/* What an optimiser makes of a switch that only picks a value. */
static gboolean is_lookup_table(const char *symbol) {
    return g_str_has_prefix(symbol, "CSWTCH.") || g_str_has_prefix(symbol, ".Lswitch.table.");
}

static void add_symbol(Hasher *hasher, const char *symbol, const TkLine *user) {
    guint block = tk_graph_block_at(hasher->graph, symbol);
    const TkSymbolName *given = g_hash_table_lookup(hasher->graph->assembly->names, symbol);
    if (block != TK_NONE) {
        g_string_append_printf(hasher->text, "<%u>", block);
    } else if (given) {
        g_string_append(hasher->text, given->name);
    } else if ((g_str_has_prefix(symbol, ".L") && !strchr(symbol, '$')) ||
               is_lookup_table(symbol)) {
        guint index = hasher->constants->len;
        if (!g_ptr_array_find_with_equal_func(hasher->constants, symbol, g_str_equal, &index)) {
            g_ptr_array_add(hasher->constants, g_strdup(symbol));
            g_ptr_array_add(hasher->users, (gpointer)user);
        }
        g_string_append_printf(hasher->text, "[%u]", index);
    } else {
        /* gcc numbers a function's static variables, as in `counter.3`; and with -fPIC a function
         * calls itself by an alias. */
        const char *dot = strrchr(symbol, '.');
        gsize length = dot && (g_ascii_isdigit(dot[1]) || g_str_equal(dot, ".localalias"))
                           ? (gsize)(dot - symbol)
                           : strlen(symbol);
        g_string_append_len(hasher->text, symbol, (gssize)length);
    }
}

/* Assertions get their line as an argument, where a function's own results never go. */
static const char *skip_line_number(const Hasher *hasher, const TkLine *line) {
    if (!hasher->has_assertions || !g_str_equal(line->word, "movl") || line->operands[0] != '$')
        return line->operands;
    char *rest = NULL;
    gboolean is_own_line = strtoul(line->operands + 1, &rest, 10) == line->place.line;
    return is_own_line && g_str_equal(rest, ", %edx") ? rest : line->operands;
}

static void add_line(Hasher *hasher, const TkLine *line) {
    g_string_append(hasher->text, line->word);
    g_string_append_c(hasher->text, ' ');
    const char *cursor = skip_line_number(hasher, line);
    while (*cursor) {
        const char *start = cursor;
        g_autofree char *symbol = tk_assembly_next_symbol(&cursor);
        g_string_append_len(hasher->text, start, cursor - start - (symbol ? strlen(symbol) : 0));
        if (symbol)
            add_symbol(hasher, symbol, line);
        if (g_str_has_prefix(cursor, "@PLT"))
            cursor += strlen("@PLT");
    }
    g_string_append_c(hasher->text, '\n');
}

/* gcc lets a scalar constant be a part of a vector of `.long` words: `.set .LC1,.LC2+8`. */
static void find_alias_data(const Hasher *hasher, const char *target, const TkLine *user,
                            guint *first, guint *end) {
    g_autofree char *label = tk_assembly_next_symbol(&target);
    if (!label || !tk_assembly_data(hasher->graph->assembly, label, first, end))
        return;
    *first += strtoul(target, NULL, 10) / sizeof(guint32);
    if (g_str_has_suffix(user->word, "sd") || g_str_has_suffix(user->word, "movq"))
        *end = MIN(*end, *first + 2);
    else if (g_str_has_suffix(user->word, "ss") || g_str_has_suffix(user->word, "movd"))
        *end = MIN(*end, *first + 1);
}

static void add_constant(Hasher *hasher, const char *label, const TkLine *user) {
    const TkAssembly *assembly = hasher->graph->assembly;
    const char *target = g_hash_table_lookup(assembly->aliases, label);
    guint first = 0;
    guint end = 0;
    if (target)
        find_alias_data(hasher, target, user, &first, &end);
    else
        tk_assembly_data(assembly, label, &first, &end);
    for (; first < end; first++) {
        const TkLine *line = tk_assembly_line(assembly, first);
        if (line->operands[0] != '"')
            add_line(hasher, line);
        else if (is_lookup_table(label))
            g_string_append(hasher->text, line->operands);
    }
}

guint64 tk_code_hash(const TkGraph *graph) {
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GPtrArray) constants = tk_strings_new();
    g_autoptr(GPtrArray) users = g_ptr_array_new();
    Hasher hasher = {graph, text, FALSE, constants, users};
    for (guint index = graph->function->first; index < graph->function->end; index++)
        hasher.has_assertions |=
            strstr(tk_assembly_line(graph->assembly, index)->operands, "__assert_fail") != NULL;

    for (guint number = 0; number < graph->blocks->len; number++) {
        const TkBlock *block = tk_graph_block(graph, number);
        g_string_append(text, "block\n");
        for (guint index = block->first; index <= block->last; index++) {
            const TkLine *line = tk_assembly_line(graph->assembly, index);
            /* gcc lets its debugging labels stray into `asm` statements. */
            if (line->kind == TK_LINE_INSTRUCTION ||
                (line->kind == TK_LINE_INLINE && !g_str_has_prefix(line->word, ".L")))
                add_line(&hasher, line);
        }
    }
    for (guint index = 0; index < constants->len; index++)
        add_constant(&hasher, constants->pdata[index], users->pdata[index]);

    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text->str, -1);
    digest[2 * sizeof(guint64)] = '\0';
    return g_ascii_strtoull(digest, NULL, 16);
}
