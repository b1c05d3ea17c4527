#include "backends/native/instrument/assembly.h"

#include "backends/native/instrument/references.h"
#include "backends/native/instrument/x86.h"
#include "util/error.h"
#include "util/strings.h"

#include <stdlib.h>
#include <string.h>

typedef enum {
    SECTION_CODE,
    SECTION_DATA,
    SECTION_DEBUG,
} Section;

typedef struct {
    TkAssembly *assembly;
    Section section;
    Section previous_section;
    GHashTable *code_sections;
    GHashTable *function_symbols;
    GHashTable *indirect_symbols;
    TkAssemblyPlace place;
    TkAssemblyFunction function; /* `symbol` is NULL between functions */
    gboolean in_inline;
} Parser;

static const char *const prefixes[] = {"notrack", "bnd", "rep", "repz", "cs", "ds", NULL};
static const char *const data_directives[] = {".byte",  ".value",   ".short", ".long",
                                              ".quad",  ".uleb128", ".zero",  ".ascii",
                                              ".asciz", ".string",  NULL};

static const char *skip_space(const char *text) {
    return text + strspn(text, " \t");
}

static gboolean is_symbol_character(char character) {
    return g_ascii_isalnum(character) || character == '_' || character == '.' || character == '$' ||
           (guchar)character >= 0x80;
}

/* clang quotes a symbol that has letters beyond ASCII. */
static gsize symbol_length(const char *text) {
    const char *quote = text[0] == '"' ? strchr(text + 1, '"') : NULL;
    if (quote)
        return quote + 1 - text;
    gsize length = 0;
    while (is_symbol_character(text[length]))
        length++;
    return length;
}

char *tk_assembly_next_symbol(const char **cursor) {
    const char *text = *cursor;
    while (*text) {
        gsize length = *text == '$' ? 0 : symbol_length(text);
        if (*text == '%' || *text == '@') {
            text += 1 + symbol_length(text + 1);
        } else if (length == 0 || g_ascii_isdigit(*text)) {
            text += MAX(length, 1);
        } else {
            *cursor = text + length;
            return g_strndup(text, length);
        }
    }
    *cursor = text;
    return NULL;
}

static const char *keep(Parser *parser, const char *text, gsize length) {
    return g_string_chunk_insert_len(parser->assembly->strings, text, (gssize)length);
}

static const char *first_symbol(Parser *parser, const char *operands) {
    return keep(parser, operands, symbol_length(operands));
}

/* Reads a quoted string and moves past it; NULL if there is none. */
static char *read_quoted(const char **cursor) {
    const char *start = skip_space(*cursor);
    if (*start != '"')
        return NULL;
    const char *end = ++start;
    while (*end && *end != '"')
        end += end[0] == '\\' && end[1] ? 2 : 1;
    *cursor = *end ? end + 1 : end;
    g_autofree char *escaped = g_strndup(start, end - start);
    return g_strcompress(escaped);
}

/* .file NUMBER ["FOLDER"] "NAME" */
static void read_file_directive(Parser *parser, const char *operands) {
    if (!g_ascii_isdigit(*operands))
        return;
    char *rest = NULL;
    guint number = (guint)strtoul(operands, &rest, 10);
    const char *cursor = rest;
    g_autofree char *first = read_quoted(&cursor);
    g_autofree char *second = read_quoted(&cursor);
    if (!first)
        return;
    g_autofree char *base = g_canonicalize_filename(second ? first : ".", NULL);
    const char *name = second ? second : first;
    g_autofree char *joined =
        g_path_is_absolute(name) ? g_strdup(name) : g_build_filename(base, name, NULL);
    char *path = realpath(joined, NULL);
    g_hash_table_insert(parser->assembly->files, GUINT_TO_POINTER(number),
                        path ? path : g_canonicalize_filename(joined, NULL));
}

static void read_loc_directive(Parser *parser, const char *operands) {
    char *rest = NULL;
    parser->place.file = (guint32)strtoul(operands, &rest, 10);
    parser->place.line = (guint32)strtoul(rest, NULL, 10);
    if (!g_hash_table_contains(parser->assembly->files, GUINT_TO_POINTER(parser->place.file)))
        parser->place.line = 0;
    if (parser->function.symbol && !parser->function.place.line)
        parser->function.place = parser->place;
}

static void enter_section(Parser *parser, const char *operands) {
    const char *name = keep(parser, operands, strcspn(operands, ","));
    const char *flags = operands + strlen(name);
    g_autofree char *letters = *flags ? read_quoted(&(const char *){flags + 1}) : NULL;
    if (g_str_has_prefix(name, ".text") || (letters && strchr(letters, 'x')))
        g_hash_table_add(parser->code_sections, (char *)name);

    parser->previous_section = parser->section;
    if (g_hash_table_contains(parser->code_sections, name))
        parser->section = SECTION_CODE;
    else if (g_str_has_prefix(name, ".debug") || g_str_has_prefix(name, ".eh_frame"))
        parser->section = SECTION_DEBUG;
    else
        parser->section = SECTION_DATA;
}

static void read_symbol_directive(Parser *parser, const TkLine *line) {
    const char *symbol = first_symbol(parser, line->operands);
    const char *rest = line->operands + strlen(symbol);
    if (g_str_equal(line->word, ".size")) {
        if (g_strcmp0(symbol, parser->function.symbol) != 0)
            return;
        parser->function.end = parser->assembly->lines->len;
        if (parser->function.place.line)
            g_array_append_val(parser->assembly->functions, parser->function);
        parser->function.symbol = NULL;
    } else if (strstr(rest, "@function")) {
        g_hash_table_add(parser->function_symbols, (char *)symbol);
    } else if (strstr(rest, "@gnu_indirect_function")) {
        g_hash_table_add(parser->indirect_symbols, (char *)symbol);
    } else if (g_str_equal(line->word, ".set")) {
        g_hash_table_insert(parser->assembly->aliases, (char *)symbol,
                            (char *)rest + strspn(rest, ",= \t"));
    }
}

static void read_directive(Parser *parser, TkLine *line) {
    const char *word = line->word;
    if (g_str_equal(word, ".section") || g_str_equal(word, ".pushsection")) {
        enter_section(parser, line->operands);
    } else if (g_str_equal(word, ".text") || g_str_equal(word, ".data") ||
               g_str_equal(word, ".bss")) {
        enter_section(parser, word);
    } else if (g_str_equal(word, ".previous") || g_str_equal(word, ".popsection")) {
        Section left = parser->section;
        parser->section = parser->previous_section;
        parser->previous_section = left;
    } else if (g_str_equal(word, ".type") || g_str_equal(word, ".size") ||
               g_str_equal(word, ".set")) {
        read_symbol_directive(parser, line);
    } else if (parser->section != SECTION_DEBUG && g_strv_contains(data_directives, word)) {
        line->kind = parser->section == SECTION_CODE ? TK_LINE_INSTRUCTION : TK_LINE_DATA;
    }
}

static void add_label(Parser *parser, const char *name, gsize length) {
    TkAssembly *assembly = parser->assembly;
    TkLine line = {keep(parser, name, length + 1), keep(parser, name, length), "", TK_LINE_LABEL,
                   parser->place};
    if (parser->section != SECTION_CODE) {
        line.kind = TK_LINE_DATA_LABEL;
        g_hash_table_insert(assembly->data_labels, (char *)line.word,
                            GUINT_TO_POINTER(assembly->lines->len));
    } else if (!parser->function.symbol &&
               g_hash_table_contains(parser->function_symbols, line.word)) {
        parser->function = (TkAssemblyFunction){.symbol = line.word, .first = assembly->lines->len};
    }
    g_array_append_val(assembly->lines, line);
}

static gsize length_before_comment(const char *text) {
    gboolean is_quoted = FALSE;
    gsize length = 0;
    for (; text[length] && (is_quoted || text[length] != '#'); length++) {
        if (text[length] == '\\' && text[length + 1])
            length++;
        else if (text[length] == '"')
            is_quoted = !is_quoted;
    }
    return length;
}

static void split_statement(Parser *parser, TkLine *line, const char *text) {
    do {
        gsize length = strcspn(text, " \t;");
        line->word = keep(parser, text, length);
        text += length + strspn(text + length, " \t;");
    } while (*text && g_strv_contains(prefixes, line->word));

    gsize length = length_before_comment(text);
    while (length > 0 && g_ascii_isspace(text[length - 1]))
        length--;
    line->operands = keep(parser, text, length);
}

static void read_name(Parser *parser, const char *text) {
    char *rest = (char *)keep(parser, text, strlen(text));
    char *symbol = strsep(&rest, "\t");
    const char *role = strsep(&rest, "\t");
    if (rest)
        g_hash_table_insert(parser->assembly->names, symbol,
                            g_memdup2(&(TkSymbolName){rest, role}, sizeof(TkSymbolName)));
}

static void read_comment(Parser *parser, const char *text) {
    if (g_str_has_prefix(text, TK_NAME_COMMENT))
        read_name(parser, text + strlen(TK_NAME_COMMENT));
    else if (g_str_equal(text, "#APP") || g_str_has_prefix(text, "# Start of file scope inline"))
        parser->in_inline = TRUE;
    else if (g_str_equal(text, "#NO_APP") || g_str_has_prefix(text, "# End of file scope inline"))
        parser->in_inline = FALSE;
}

static void read_statement(Parser *parser, TkLine *line, const char *text) {
    split_statement(parser, line, text);
    if (g_str_equal(line->word, ".loc")) {
        read_loc_directive(parser, line->operands);
    } else if (g_str_equal(line->word, ".file")) {
        read_file_directive(parser, line->operands);
    } else if (parser->in_inline) {
        line->kind = TK_LINE_INLINE;
    } else if (line->operands[0] == '=') {
        TkLine assignment = {.word = ".set", .operands = text};
        read_symbol_directive(parser, &assignment);
    } else if (*text == '.') {
        read_directive(parser, line);
    } else if (parser->section == SECTION_CODE && !g_str_equal(line->word, "endbr64")) {
        /* endbr64 must stay first in its block, so it counts as part of the label. */
        line->kind = TK_LINE_INSTRUCTION;
        /* clang pads thread-local accesses with these, and GNU as would warn of each. */
        if (g_str_equal(text, "data16"))
            line->text = "\t.byte 0x66";
    }
}

/* Debug information is most of a file, and only its end matters. */
static gboolean is_debug_data(const Parser *parser, const char *text) {
    return parser->section == SECTION_DEBUG &&
           (g_str_has_prefix(text, ".byte") || g_str_has_prefix(text, ".long") ||
            g_str_has_prefix(text, ".uleb128") || g_str_has_prefix(text, ".L"));
}

static gboolean read_line(Parser *parser, const char *whole, GError **error) {
    const char *text = skip_space(whole);
    TkLine line = {whole, "", "", TK_LINE_OTHER, parser->place};
    gsize label = symbol_length(text);
    if (*text == '#') {
        read_comment(parser, text);
    } else if (*text && !is_debug_data(parser, text)) {
        if (!parser->in_inline && label > 0 && text[label] == ':') {
            add_label(parser, text, label);
            line.text = text = skip_space(text + label + 1);
        }
        if (*text && *text != '#')
            read_statement(parser, &line, text);
    }
    if (line.kind == TK_LINE_OTHER && g_str_equal(line.word, ".intel_syntax"))
        return tk_fail(error, "Intel syntax cannot be instrumented: build without -masm=intel");
    if (*line.text)
        g_array_append_val(parser->assembly->lines, line);
    return TRUE;
}

static void drop_with_callees(TkAssembly *assembly, const char *text) {
    g_autofree char *symbol = tk_assembly_first_symbol(text);
    for (guint index = 0; symbol && index < assembly->functions->len; index++) {
        TkAssemblyFunction function = g_array_index(assembly->functions, TkAssemblyFunction, index);
        if (!g_str_equal(function.symbol, symbol))
            continue;
        g_array_remove_index(assembly->functions, index);
        for (guint number = function.first; number < function.end; number++) {
            const TkLine *line = tk_assembly_line(assembly, number);
            if (tk_x86_transfer(line) == TK_TRANSFER_CALL || tk_x86_is_direct_jump(line))
                drop_with_callees(assembly, line->operands);
        }
        return;
    }
}

/* The loader runs an ifunc's resolver before a probe could reach thread-local storage. */
static void drop_resolvers(Parser *parser) {
    GHashTableIter iterator;
    gpointer symbol = NULL;
    g_hash_table_iter_init(&iterator, parser->indirect_symbols);
    while (g_hash_table_iter_next(&iterator, &symbol, NULL)) {
        const char *resolver = g_hash_table_lookup(parser->assembly->aliases, symbol);
        if (resolver)
            drop_with_callees(parser->assembly, resolver);
    }
}

static GHashTable *new_name_set(void) {
    return g_hash_table_new(g_str_hash, g_str_equal);
}

TkAssembly *tk_assembly_parse(const char *text, gsize size, GError **error) {
    g_autoptr(TkAssembly) assembly = g_new0(TkAssembly, 1);
    assembly->lines = g_array_new(FALSE, FALSE, sizeof(TkLine));
    assembly->functions = g_array_new(FALSE, FALSE, sizeof(TkAssemblyFunction));
    assembly->files = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    assembly->data_labels = new_name_set();
    assembly->aliases = new_name_set();
    assembly->arrivals = tk_string_table_new();
    assembly->tail_called = tk_string_table_new();
    assembly->names = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    assembly->strings = g_string_chunk_new(1 << 16);

    g_autoptr(GHashTable) code_sections = new_name_set();
    g_autoptr(GHashTable) function_symbols = new_name_set();
    g_autoptr(GHashTable) indirect_symbols = new_name_set();
    Parser parser = {.assembly = assembly,
                     .code_sections = code_sections,
                     .function_symbols = function_symbols,
                     .indirect_symbols = indirect_symbols};
    for (gsize start = 0; start < size;) {
        const char *newline = memchr(text + start, '\n', size - start);
        gsize length = newline ? (gsize)(newline - text) - start : size - start;
        if (!read_line(&parser, keep(&parser, text + start, length), error))
            return NULL;
        start += length + 1;
    }
    drop_resolvers(&parser);
    tk_references_collect(assembly);
    return g_steal_pointer(&assembly);
}

void tk_assembly_free(TkAssembly *assembly) {
    g_array_unref(assembly->lines);
    g_array_unref(assembly->functions);
    g_hash_table_unref(assembly->files);
    g_hash_table_unref(assembly->data_labels);
    g_hash_table_unref(assembly->aliases);
    g_hash_table_unref(assembly->arrivals);
    g_hash_table_unref(assembly->tail_called);
    g_hash_table_unref(assembly->names);
    g_string_chunk_free(assembly->strings);
    g_free(assembly);
}

gboolean tk_assembly_data(const TkAssembly *assembly, const char *label, guint *first, guint *end) {
    gpointer index = NULL;
    if (!g_hash_table_lookup_extended(assembly->data_labels, label, NULL, &index))
        return FALSE;
    *first = *end = GPOINTER_TO_UINT(index) + 1;
    for (guint next = *first; next < assembly->lines->len; next++) {
        const TkLine *line = tk_assembly_line(assembly, next);
        if (line->kind == TK_LINE_DATA)
            *end = next + 1;
        else if (*line->word)
            break;
    }
    return TRUE;
}
