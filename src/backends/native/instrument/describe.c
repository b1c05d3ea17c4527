#include "backends/native/instrument/describe.h"

#include "backends/native/instrument/code_hash.h"
#include "backends/native/instrument/runs.h"
#include "backends/native/wire/recording.h"
#include "util/hash.h"
#include "util/strings.h"
#include "util/symbol.h"

#include <stddef.h>
#include <string.h>

/* Takes the number of the function, and that of the run. */
#define CALLEE ".Ltestkin_callee_%u_%u"

static void write_string(GString *output, const char *text) {
    g_autofree char *escaped = g_strescape(text, NULL);
    g_string_append_printf(output, "\t.string \"%s\"\n", escaped);
}

/* `files` gathers the file numbers in use; a place names its file by position there. */
static TkAssemblyPlace own_place(const TkGraph *graph, GPtrArray *files, TkAssemblyPlace place) {
    if (!place.line)
        place = graph->function->place;
    guint position = files->len;
    if (!g_ptr_array_find(files, GUINT_TO_POINTER(place.file), &position))
        g_ptr_array_add(files, GUINT_TO_POINTER(place.file));
    return (TkAssemblyPlace){position, place.line};
}

static void write_place(GString *output, const TkGraph *graph, GPtrArray *files,
                        TkAssemblyPlace place) {
    place = own_place(graph, files, place);
    g_string_append_printf(output, "\t.uleb128 %u, %u\n", place.file, place.line);
}

static void write_block(GString *output, const TkGraph *graph, GPtrArray *files,
                        const TkBlock *block) {
    g_autoptr(GHashTable) seen = g_hash_table_new(g_int64_hash, g_int64_equal);
    g_autoptr(GString) places = g_string_new(NULL);
    for (guint index = block->first; index <= block->last; index++) {
        const TkLine *line = tk_assembly_line(graph->assembly, index);
        gboolean is_code = line->kind == TK_LINE_INSTRUCTION || line->kind == TK_LINE_INLINE;
        if (is_code && line->place.line && g_hash_table_add(seen, (gpointer)&line->place))
            write_place(places, graph, files, line->place);
    }
    g_string_append_printf(output, "\t.uleb128 %u\n%s", g_hash_table_size(seen), places->str);
}

static void write_sites(GString *output, const TkGraph *graph, GPtrArray *files,
                        guint comparisons) {
    g_string_append_printf(output, "\t.uleb128 %u\n", graph->blocks->len);
    for (guint index = 0; index < graph->blocks->len; index++)
        write_block(output, graph, files, tk_graph_block(graph, index));
    for (guint index = 0; index < graph->edges->len; index++) {
        const TkEdge *edge = tk_graph_edge(graph, index);
        guint from = edge->from == TK_NONE ? 0 : edge->from + 1;
        g_string_append_printf(output, "\t.uleb128 %u, %u\n", from, edge->to);
    }
    for (guint index = 0; index < comparisons; index++) {
        guint line = g_array_index(graph->comparisons, guint, index);
        write_place(output, graph, files, tk_assembly_line(graph->assembly, line)->place);
    }
}

static void write_runs(GString *output, const TkGraph *graph, GPtrArray *files, guint number,
                       const GArray *runs) {
    g_string_append(output, "\t.balign 4\n");
    for (guint index = 0; index < runs->len; index++) {
        TkInstructionRun run = g_array_index(runs, TkInstructionRun, index);
        TkAssemblyPlace place = own_place(graph, files, run.place);
        g_string_append_printf(
            output, "\t.long " TK_RUN_START "-., " TK_RUN_END "-" TK_RUN_START ", %u, %u, %u, %u\n",
            number, index, number, index, number, index, run.block, place.file, place.line,
            run.comparison);
        if (run.callee)
            g_string_append_printf(output, "\t.long " CALLEE "-.+%zu, 0\n", number, index,
                                   offsetof(TkWireRun, callee));
        else
            g_string_append_printf(output, "\t.long 0, %d\n", run.gives_result);
    }
    for (guint index = 0; index < runs->len; index++) {
        const char *callee = g_array_index(runs, TkInstructionRun, index).callee;
        if (!callee)
            continue;
        g_string_append_printf(output, CALLEE ":\n", number, index);
        g_autofree char *symbol = tk_assembly_first_symbol(callee);
        const TkSymbolName *given =
            symbol ? g_hash_table_lookup(graph->assembly->names, symbol) : NULL;
        write_string(output, !given ? callee : *given->role ? given->role : given->name);
    }
}

static void write_gauges(GString *output, const TkGauges *gauges) {
    for (guint index = 0; index < gauges->results->len; index++)
        g_string_append_printf(output, "\t.uleb128 %u\n",
                               g_array_index(gauges->results, TkResult, index).block);
    for (guint index = 0; index < gauges->loops->len; index++) {
        TkLoop loop = g_array_index(gauges->loops, TkLoop, index);
        g_string_append_printf(output, "\t.uleb128 %u, %u\n", loop.header, loop.back_edges->len);
        for (guint edge = 0; edge < loop.back_edges->len; edge++)
            g_string_append_printf(output, "\t.uleb128 %u\n",
                                   g_array_index(loop.back_edges, guint, edge));
    }
}

/* It points at its function, so it must be dropped whenever the linker would drop that. Hence a
 * section of its own, and the "?", which joins the function's COMDAT group if it has one. */
static void write_header(GString *output, const TkDescribed *function) {
    const TkGraph *graph = function->graph;
    guint number = function->number;
    guint is_full = (function->flags & TK_WIRE_FULL) != 0;
    gboolean is_tail_called =
        g_hash_table_contains(graph->assembly->tail_called, graph->function->symbol);
    g_string_append_printf(
        output,
        "\t.pushsection .rodata.testkin.%u,\"a?\",@progbits\n"
        "\t.balign 8\n"
        ".Ltestkin_description_%u:\n"
        "\t.quad %#" G_GINT64_MODIFIER "x, %#" G_GINT64_MODIFIER "x\n"
        "\t.long .Ltestkin_described_%u-.Ltestkin_description_%u, %u, %u, %u, %u, %u, %u\n"
        "\t.long .Ltestkin_slot_%u-.Ltestkin_description_%u\n"
        "\t.long .Ltestkin_start_%u-.Ltestkin_description_%u, 0, 0, 0\n",
        number, number, tk_code_hash(graph), function->data_hash, number, number, graph->edges->len,
        is_full * graph->comparisons->len, is_full * function->gauges->results->len,
        is_full * function->gauges->loops->len,
        function->flags | (is_tail_called ? TK_WIRE_TAIL_CALLED : 0), function->runs->len, number,
        number, number, number);
}

static guint64 hash_source(const TkDescribed *function, gpointer file) {
    gpointer hash = NULL;
    if (g_hash_table_lookup_extended(function->source_hashes, file, NULL, &hash))
        return GPOINTER_TO_SIZE(hash);
    const char *path = g_hash_table_lookup(function->graph->assembly->files, file);
    g_autofree char *text = NULL;
    gsize size = 0;
    if (g_file_test(path, G_FILE_TEST_IS_REGULAR) &&
        g_file_get_contents(path, &text, &size, NULL)) {
        gsize start = g_str_has_prefix(text, TK_BYTE_ORDER_MARK) ? strlen(TK_BYTE_ORDER_MARK) : 0;
        hash = GSIZE_TO_POINTER(tk_hash_source(text + start, size - start));
    }
    g_hash_table_insert(function->source_hashes, file, hash);
    return GPOINTER_TO_SIZE(hash);
}

void tk_describe(GString *output, const TkDescribed *function) {
    const TkGraph *graph = function->graph;
    guint number = function->number;
    const char *quoted = graph->function->symbol;
    g_autofree char *symbol =
        quoted[0] == '"' ? g_strndup(quoted + 1, strlen(quoted) - 2) : g_strdup(quoted);
    const TkSymbolName *given = g_hash_table_lookup(graph->assembly->names, quoted);
    g_autofree char *name =
        given ? g_utf8_make_valid(given->name, -1) : tk_symbol_source_name(symbol);
    gboolean is_full = (function->flags & TK_WIRE_FULL) != 0;

    g_autoptr(GPtrArray) files = g_ptr_array_new();
    g_autoptr(GString) sites = g_string_new(NULL);
    g_ptr_array_add(files, GUINT_TO_POINTER(graph->function->place.file));
    write_sites(sites, graph, files, is_full ? graph->comparisons->len : 0);
    if (is_full)
        write_gauges(sites, function->gauges);
    g_string_append_printf(sites, ".Ltestkin_described_%u:\n", number);
    write_runs(sites, graph, files, number, function->runs);

    write_header(output, function);
    write_string(output, name);
    write_string(output, given ? name : symbol);
    g_string_append_printf(output, "\t.uleb128 %u\n", files->len);
    for (guint index = 0; index < files->len; index++)
        write_string(output, g_hash_table_lookup(graph->assembly->files, files->pdata[index]));
    g_string_append_printf(output, "\t.uleb128 %#" G_GINT64_MODIFIER "x\n",
                           hash_source(function, files->pdata[0]));
    g_string_append_printf(output,
                           "%s\t.section testkin_slots,\"aw\",@nobits\n"
                           "\t.balign %d\n"
                           ".Ltestkin_slot_%u:\n"
                           "\t.zero %zu\n"
                           "\t.popsection\n"
                           ".Ltestkin_start_%u:\n",
                           sites->str, TK_WIRE_ALIGNMENT, number, sizeof(TkWireSlot), number);
}
