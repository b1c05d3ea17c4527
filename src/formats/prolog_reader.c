#include "formats/prolog_reader.h"

#include "util/error.h"
#include "util/patterns.h"

#include <string.h>

enum {
    STRING_BLOCK_SIZE = 4096
};

struct TkPrologReader {
    TkScanner *scanner;
    GArray *terms;
    GStringChunk *strings;
};

TkPrologReader *tk_prolog_open(const char *path, GError **error) {
    TkInput *input = tk_input_open(path, error);
    if (!input)
        return NULL;
    TkPrologReader *reader = g_new(TkPrologReader, 1);
    *reader =
        (TkPrologReader){tk_scanner_new(input), g_array_new(FALSE, FALSE, sizeof(TkPrologTerm)),
                         g_string_chunk_new(STRING_BLOCK_SIZE)};
    return reader;
}

void tk_prolog_close(TkPrologReader *reader) {
    tk_scanner_free(reader->scanner);
    g_array_unref(reader->terms);
    g_string_chunk_free(reader->strings);
    g_free(reader);
}

TkScanner *tk_prolog_scanner(TkPrologReader *reader) {
    return reader->scanner;
}

char *tk_prolog_place(const TkPrologReader *reader) {
    return g_strdup_printf("%s:%" G_GUINT64_FORMAT, tk_input_name(reader->scanner->input),
                           reader->scanner->clause_line);
}

gboolean tk_prolog_fail(const TkPrologReader *reader, GError **error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *place = tk_prolog_place(reader);
    return tk_fail(error, "%s: %s", place, cause);
}

static gboolean fail_to_find(TkScanner *scanner, const char *wanted) {
    const guint longest_character = 4;
    tk_scanner_peek(scanner, longest_character);
    if (tk_scanner_peek(scanner, 0) == TK_SCANNER_END)
        return tk_scanner_fail(scanner, "syntax error: the file ends where %s should come", wanted);
    gunichar found = g_utf8_get_char_validated(scanner->next, -1);
    if (found == 0 || !g_unichar_validate(found))
        return tk_scanner_fail(scanner, TK_NOT_UTF8);
    return tk_scanner_fail(scanner, "syntax error: expected %s, not \"%.*s\"", wanted,
                           g_unichar_to_utf8(found, NULL), scanner->next);
}

static gboolean read_term(TkPrologReader *reader, guint depth);

/* From the opening bracket on. */
static gboolean read_parts(TkPrologReader *reader, char closer, guint depth, guint32 *count) {
    TkScanner *scanner = reader->scanner;
    scanner->next++;
    gboolean has_more = closer == ')' || tk_scanner_skip_layout(scanner) != closer;
    for (; has_more; (*count)++) {
        if (!read_term(reader, depth + 1))
            return FALSE;
        has_more = tk_scanner_skip_layout(scanner) == ',';
        scanner->next += has_more;
    }
    if (tk_scanner_peek(scanner, 0) != closer)
        return fail_to_find(scanner, closer == ')' ? "\",\" or \")\"" : "\",\" or \"]\"");
    scanner->next++;
    return TRUE;
}

/* Java prints these for some numbers, and to Prolog they would be variables. */
static gboolean is_special_number(const char *name) {
    return tk_matches("^(NaN|-?Infinity)[fd]?$", name, 0);
}

static gboolean read_word(TkScanner *scanner, int first, TkTermKind *kind) {
    int second = tk_scanner_peek(scanner, 1);
    if (scanner->failure)
        return FALSE;
    if (g_ascii_isdigit(first) || (first == '-' && g_ascii_isdigit(second))) {
        *kind = TK_TERM_NUMBER;
        tk_scanner_read_number(scanner);
    } else if (first == '\'' || first == '"') {
        tk_scanner_read_quoted(scanner);
    } else if (g_ascii_isalpha(first) || first == '_' || (first == '-' && second == 'I')) {
        tk_scanner_read_name(scanner);
        if (!g_ascii_islower(first) && !is_special_number(scanner->word->str))
            tk_scanner_fail(scanner, "syntax error: a fact holds no variables: put %.40s in quotes",
                            scanner->word->str);
    } else {
        fail_to_find(scanner, "a term");
    }
    return !scanner->failure;
}

static gboolean read_term(TkPrologReader *reader, guint depth) {
    TkScanner *scanner = reader->scanner;
    guint position = reader->terms->len;
    if (depth > TK_DEEPEST_TERM)
        return tk_scanner_fail(scanner, "terms are nested deeper than the limit of %d",
                               TK_DEEPEST_TERM);
    if (position >= TK_MOST_TERMS)
        return tk_scanner_fail(scanner, "the fact has more terms than the limit of %d",
                               TK_MOST_TERMS);
    g_array_set_size(reader->terms, position + 1);
    TkPrologTerm term = {TK_TERM_ATOM};
    int first = tk_scanner_skip_layout(scanner);
    if (first == '[') {
        term.kind = TK_TERM_LIST;
        read_parts(reader, ']', depth, &term.part_count);
    } else if (read_word(scanner, first, &term.kind)) {
        term.text = g_string_chunk_insert_len(reader->strings, scanner->word->str,
                                              (gssize)scanner->word->len);
        if (term.kind == TK_TERM_ATOM && tk_scanner_peek(scanner, 0) == '(') {
            term.kind = TK_TERM_COMPOUND;
            if (g_str_equal(term.text, "."))
                return tk_scanner_fail(scanner, "SWI-Prolog has no term named '.'");
            read_parts(reader, ')', depth, &term.part_count);
        }
    }
    term.size = reader->terms->len - position;
    g_array_index(reader->terms, TkPrologTerm, position) = term;
    return !scanner->failure;
}

static gboolean take_full_stop(TkScanner *scanner) {
    int after = tk_scanner_peek(scanner, 1);
    gboolean is_there = tk_scanner_peek(scanner, 0) == '.' &&
                        (after == TK_SCANNER_END || after == '%' || g_ascii_isspace(after));
    scanner->next += is_there;
    return is_there;
}

static gboolean is_symbol(int character) {
    return character > 0 && strchr("+-*/\\^<>=~:.?@#&$", character);
}

/* Such as 0'a, whose quote opens nothing. */
static void skip_character_code(TkScanner *scanner) {
    scanner->next += strlen("0'");
    gboolean is_long = tk_scanner_is_at(scanner, "\\") || tk_scanner_is_at(scanner, "''");
    if (tk_scanner_peek(scanner, is_long) != TK_SCANNER_END)
        scanner->next += 1 + is_long;
}

static void skip_token(TkScanner *scanner, int first) {
    if (first == '\'' || first == '"' || first == '`') {
        tk_scanner_read_quoted(scanner);
    } else if (g_ascii_isalnum(first) || first == '_') {
        tk_scanner_read_name(scanner);
    } else if (is_symbol(first)) {
        while (is_symbol(tk_scanner_peek(scanner, 0)))
            scanner->next++;
    } else {
        scanner->next++;
    }
}

/* One that lacks its full stop would swallow the fact after it. */
static void skip_directive(TkScanner *scanner) {
    static const char *const facts[] = {"\ninvokes(", "\nexception(", "\nendpoint(",
                                        "\nrest_api_regex("};
    while (!scanner->failure) {
        while (tk_scanner_peek(scanner, 0) != '\n' && g_ascii_isspace(tk_scanner_peek(scanner, 0)))
            scanner->next++;
        for (gsize index = 0; index < G_N_ELEMENTS(facts); index++) {
            if (tk_scanner_is_at(scanner, facts[index]))
                tk_scanner_fail(scanner, "syntax error: the directive has no full stop");
        }
        if (tk_scanner_is_at(scanner, "\n")) {
            scanner->next++;
            scanner->line++;
        } else if (tk_scanner_is_at(scanner, "%") || tk_scanner_is_at(scanner, "/*")) {
            tk_scanner_skip_comment(scanner);
        } else if (tk_scanner_is_at(scanner, "0'")) {
            skip_character_code(scanner);
        } else if (take_full_stop(scanner)) {
            return;
        } else if (tk_scanner_peek(scanner, 0) == TK_SCANNER_END) {
            fail_to_find(scanner, "the directive's full stop");
        } else {
            skip_token(scanner, tk_scanner_peek(scanner, 0));
        }
    }
}

/* Returns FALSE at the end of the file. */
static gboolean find_fact(TkScanner *scanner) {
    while (TRUE) {
        tk_scanner_start_clause(scanner);
        int first = tk_scanner_skip_layout(scanner);
        tk_scanner_start_clause(scanner);
        if ((first != ':' && first != '?') || tk_scanner_peek(scanner, 1) != '-')
            return first != TK_SCANNER_END;
        skip_directive(scanner);
    }
}

const TkPrologTerm *tk_prolog_next(TkPrologReader *reader, GError **error) {
    TkScanner *scanner = reader->scanner;
    g_array_set_size(reader->terms, 0);
    g_string_chunk_clear(reader->strings);
    const TkPrologTerm *fact = NULL;
    if (find_fact(scanner) && read_term(reader, 0)) {
        fact = &g_array_index(reader->terms, TkPrologTerm, 0);
        if (fact->kind != TK_TERM_COMPOUND && fact->kind != TK_TERM_ATOM)
            tk_scanner_fail(scanner, "syntax error: a fact starts with its name");
        else if (tk_scanner_skip_layout(scanner) == ':')
            tk_scanner_fail(scanner, "only facts can be imported: give rules to --rules");
        else if (!take_full_stop(scanner))
            fail_to_find(scanner, "a full stop and a space or a new line");
    }
    if (scanner->failure)
        g_propagate_error(error, g_error_copy(scanner->failure));
    return scanner->failure ? NULL : fact;
}
