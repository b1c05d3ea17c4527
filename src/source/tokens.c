#include "source/tokens.h"

#include "source/text_lines.h"
#include "util/strings.h"

#define OPERATOR_CHARACTERS "+-*/%&|^<>=!"
#define OPENERS "([{"
#define CLOSERS ")]}"

enum {
    LONGEST_RAW_DELIMITER = 16
};

typedef struct {
    const char *next;
    guint line;
    const TkTokenSyntax *syntax;
    const TkLineSyntax *lines; /* if set, it tells comments and literals */
    const char *line_start;
} Scanner;

gboolean tk_token_is(const TkToken *token, const char *choices) {
    return tk_is_one_of(token->text, token->length, choices);
}

guint64 tk_tokens_hash(const TkToken *first, const TkToken *end) {
    guint64 hash = 0;
    for (; first < end; first++)
        hash = tk_hash_join(hash, first->hash);
    return hash;
}

static gboolean starts(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static gboolean is_in(char character, const char *set) {
    return character && strchr(set, character);
}

static void advance(Scanner *scanner, const char *end) {
    for (; scanner->next < end; scanner->next++) {
        if (*scanner->next != '\n')
            continue;
        scanner->line++;
        scanner->line_start = scanner->next + 1;
    }
}

/* Of a backslash that joins two lines; else 0. */
static gsize splice_length(const Scanner *scanner, const char *text) {
    if (!scanner->syntax->has_preprocessor || *text != '\\')
        return 0;
    gsize length = 1 + strspn(text + 1, " \t\r");
    return text[length] == '\n' ? length + 1 : 0;
}

static const char *after(const char *text, const char *ending) {
    const char *found = strstr(text, ending);
    return found ? found + strlen(ending) : text + strlen(text);
}

static const char *after_comment(const Scanner *scanner, const char *text) {
    const TkLineSyntax *lines = scanner->lines;
    if ((!lines || lines->has_block_comments) && starts(text, "/*")) {
        const char *end = tk_skip_comment(text, lines && lines->nests_comments);
        return end ? end : text + strlen(text);
    }
    if (starts(text, lines ? lines->line_comment : "//")) {
        while (*text && *text != '\n')
            text += MAX(splice_length(scanner, text), 1);
    }
    return text;
}

/* Returns whether there was any. */
static gboolean skip_space(Scanner *scanner, gboolean stops_at_newline) {
    const char *start = scanner->next;
    const char *text = start;
    while (TRUE) {
        const char *end = after_comment(scanner, text);
        if (end > text) {
            text = end;
        } else if (splice_length(scanner, text) > 0) {
            text += splice_length(scanner, text);
        } else if (is_in(*text, " \t\r\f\v") || (*text == '\n' && !stops_at_newline)) {
            text++;
        } else {
            advance(scanner, text);
            return text > start;
        }
    }
}

/* One that is not closed, as in `#error don't`, ends with its line. */
static const char *after_quoted(const Scanner *scanner, const char *text) {
    gboolean is_block = scanner->syntax->has_text_blocks && starts(text, "\"\"\"");
    const char *quote = is_block ? "\"\"\"" : *text == '"' ? "\"" : "'";
    for (text += strlen(quote); *text && (is_block || *text != '\n');) {
        if (starts(text, quote))
            return text + strlen(quote);
        text += MAX(splice_length(scanner, text), *text == '\\' && text[1] ? 2U : 1U);
    }
    return text;
}

static const char *after_word(const Scanner *scanner, const char *start, TkTokenKind *kind) {
    gboolean is_number = g_ascii_isdigit(*start);
    const char *end = start;
    while (tk_is_word_character(*end) ||
           (is_number && (*end == '.' || (*end == '\'' && g_ascii_isalnum(end[1])))))
        end++;
    *kind = is_number ? TK_TOKEN_LITERAL : TK_TOKEN_WORD;
    const char *prefixes = scanner->syntax->raw_prefixes;
    if (!prefixes || *end != '"' || !tk_is_one_of(start, end - start, prefixes))
        return end;
    int delimiter = (int)MIN(strcspn(end + 1, "("), LONGEST_RAW_DELIMITER);
    g_autofree char *ending = g_strdup_printf(")%.*s\"", delimiter, end + 1);
    *kind = TK_TOKEN_LITERAL;
    return after(end + 1, ending);
}

/* A run of operators is one token, so that `a - -b` differs from `a--b`. */
static const char *after_sign(const Scanner *scanner, const char *start) {
    const char *end = start;
    /* There a slash may start a regular expression. */
    while (is_in(*end, OPERATOR_CHARACTERS) && !starts(end, "/*") && !starts(end, "//") &&
           !(scanner->lines && *end == '/') && (end == start || end[-1] != '=' || *end == '='))
        end++;
    return end > start ? end : start + 1 + starts(start, "::");
}

/* `start` if none starts there. One without an end takes the rest of the text. */
static const char *after_literal(const Scanner *scanner, const char *start) {
    const TkLineSyntax *lines = scanner->lines;
    if (!lines)
        return is_in(*start, "\"'") ? after_quoted(scanner, start) : start;
    const char *end = *start == '/' && lines->skip_pattern
                          ? lines->skip_pattern(scanner->line_start, start)
                          : lines->skip_literal(start);
    return end ? end : start + strlen(start);
}

static TkToken read_plain_token(Scanner *scanner) {
    const char *start = scanner->next;
    const char *end = after_literal(scanner, start);
    TkToken token = {end > start ? TK_TOKEN_LITERAL : TK_TOKEN_SIGN, start, .line = scanner->line};
    advance(scanner, end > start                    ? end
                     : tk_is_word_character(*start) ? after_word(scanner, start, &token.kind)
                                                    : after_sign(scanner, start));
    token.length = scanner->next - start;
    token.last_line = scanner->line;
    for (; start < scanner->next; start++)
        token.hash = *start == '\r' ? token.hash : tk_hash_join(token.hash, (guchar)*start);
    return token;
}

/* Its text is its name. Here spaces count: `#define F (x)` is not `#define F(x)`. */
static TkToken read_directive(Scanner *scanner) {
    TkToken directive = read_plain_token(scanner);
    directive.kind = TK_TOKEN_DIRECTIVE;
    for (guint count = 0; TRUE; count++) {
        gboolean is_spaced = skip_space(scanner, TRUE);
        if (!*scanner->next || *scanner->next == '\n')
            return directive;
        TkToken part = read_plain_token(scanner);
        directive.hash = tk_hash_join(directive.hash, part.hash + (is_spaced && count > 0));
        directive.last_line = part.last_line;
        if (count == 0) {
            directive.text = part.text;
            directive.length = part.length;
        }
    }
}

static int nesting_change(const TkToken *token) {
    return token->kind == TK_TOKEN_SIGN
               ? is_in(*token->text, OPENERS) - is_in(*token->text, CLOSERS)
               : 0;
}

static gboolean is_directive(const TkToken *token, const char *names) {
    return token->kind == TK_TOKEN_DIRECTIVE && tk_token_is(token, names);
}

TkInclusion tk_token_inclusion(const TkToken *token) {
    if (!is_directive(token, "include"))
        return TK_INCLUDES_NOTHING;
    g_autofree char *line = g_strndup(token->text, strcspn(token->text, "\n"));
    if (strstr(line, ".h>"))
        return TK_INCLUDES_LIBRARY;
    return strstr(line, ".h\"") ? TK_INCLUDES_HEADER : TK_INCLUDES_CODE;
}

static TkToken read_token(Scanner *scanner) {
    skip_space(scanner, FALSE);
    if (!*scanner->next)
        return (TkToken){TK_TOKEN_END, "", .line = scanner->line, .last_line = scanner->line};
    return *scanner->next == '#' && scanner->syntax->has_preprocessor ? read_directive(scanner)
                                                                      : read_plain_token(scanner);
}

/* Where each branch of an #if opens or closes the same bracket, only the first may count. The
 * others become a part of the #else. */
static void swallow_branches(Scanner *scanner, TkToken *directive) {
    for (int depth = 1; depth > 0 && *scanner->next;) {
        TkToken token = read_token(scanner);
        depth += is_directive(&token, "if ifdef ifndef") - is_directive(&token, "endif");
        directive->hash = tk_hash_join(directive->hash, token.hash);
        directive->last_line = token.last_line;
    }
}

/* `conditions` has the nesting at the start of each open #if. */
static void follow_condition(Scanner *scanner, TkToken *token, GArray *conditions, guint nesting) {
    if (is_directive(token, "if ifdef ifndef"))
        g_array_append_val(conditions, nesting);
    if (conditions->len == 0)
        return;
    gboolean is_swallowed = is_directive(token, "else elif elifdef elifndef") &&
                            nesting != g_array_index(conditions, guint, conditions->len - 1);
    if (is_swallowed)
        swallow_branches(scanner, token);
    if (is_swallowed || is_directive(token, "endif"))
        g_array_set_size(conditions, conditions->len - 1);
}

/* For the last token, if it is a bracket. `open` has the positions of those not yet closed. */
static gboolean pair_bracket(GArray *tokens, GArray *open) {
    guint position = tokens->len - 1;
    const TkToken *token = &g_array_index(tokens, TkToken, position);
    if (nesting_change(token) > 0)
        g_array_append_val(open, position);
    if (nesting_change(token) >= 0)
        return TRUE;
    if (open->len == 0)
        return FALSE;
    TkToken *opener = &g_array_index(tokens, TkToken, g_array_index(open, guint, open->len - 1));
    opener->span = token - opener;
    g_array_set_size(open, open->len - 1);
    return strcspn(OPENERS, (char[]){*opener->text, '\0'}) ==
           strcspn(CLOSERS, (char[]){*token->text, '\0'});
}

static gboolean has_lone_carriage_return(const char *text) {
    for (; (text = strchr(text, '\r')); text++) {
        if (text[1] != '\n')
            return TRUE;
    }
    return FALSE;
}

static GArray *read_all(const char *text, const TkTokenSyntax *syntax, const TkLineSyntax *lines) {
    g_autoptr(GArray) tokens = g_array_new(FALSE, FALSE, sizeof(TkToken));
    g_autoptr(GArray) open = g_array_new(FALSE, FALSE, sizeof(guint));
    g_autoptr(GArray) conditions = g_array_new(FALSE, FALSE, sizeof(guint));
    Scanner scanner = {text, 1, syntax, lines, text};
    for (TkToken token = {TK_TOKEN_SIGN}; token.kind != TK_TOKEN_END;) {
        token = read_token(&scanner);
        if (token.kind == TK_TOKEN_DIRECTIVE &&
            (tk_token_is(&token, "line") || g_ascii_isdigit(*token.text)))
            return NULL;
        follow_condition(&scanner, &token, conditions, open->len);
        g_array_append_val(tokens, token);
        if (!pair_bracket(tokens, open))
            return NULL;
    }
    return open->len == 0 && !has_lone_carriage_return(text) ? g_steal_pointer(&tokens) : NULL;
}

GArray *tk_tokens_read(const char *text, const TkTokenSyntax *syntax) {
    return read_all(text, syntax, NULL);
}

GArray *tk_tokens_of(const char *text, const TkLanguage *language) {
    static const TkTokenSyntax plain = {0};
    return read_all(text, language->tokens ? language->tokens : &plain, language->lines);
}

const TkToken *tk_tokens_at_line(const GArray *tokens, guint line) {
    guint low = 0;
    for (guint high = tokens->len - 1; low < high;) {
        guint middle = low + (high - low) / 2;
        if (g_array_index(tokens, TkToken, middle).line < line)
            low = middle + 1;
        else
            high = middle;
    }
    return &g_array_index(tokens, TkToken, low);
}

GArray *tk_tokens_split(const TkToken *bracket) {
    GArray *items = g_array_new(FALSE, FALSE, sizeof(TkSpan));
    const TkToken *closer = bracket + bracket->span;
    for (TkSpan item = {bracket + 1}; item.first < closer; item.first = item.end + 1) {
        for (item.end = item.first; item.end < closer && !tk_token_is(item.end, ",");)
            item.end = tk_token_skip(item.end);
        g_array_append_val(items, item);
    }
    return items;
}

const TkToken *tk_span_find(TkSpan span, const char *choices) {
    for (const TkToken *token = span.first; token < span.end; token = tk_token_skip(token)) {
        if (token->kind != TK_TOKEN_DIRECTIVE && tk_token_is(token, choices))
            return token;
    }
    return NULL;
}

gboolean tk_tokens_match(const TkToken *token, const char *pattern) {
    for (; *pattern; token++, pattern += *pattern == ' ') {
        gsize length = strcspn(pattern, " ");
        g_autofree char *choices = g_strdelimit(g_strndup(pattern, length), "|", ' ');
        const char *kind = token->kind == TK_TOKEN_WORD      ? "WORD"
                           : token->kind == TK_TOKEN_LITERAL ? "LITERAL"
                                                             : NULL;
        if (!tk_token_is(token, choices) && !(kind && tk_is_one_of(kind, strlen(kind), choices)))
            return FALSE;
        pattern += length;
    }
    return TRUE;
}
