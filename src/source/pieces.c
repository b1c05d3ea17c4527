#include "source/pieces.h"

#include "source/text_lines.h"
#include "util/patterns.h"
#include "util/strings.h"

typedef struct {
    const TkLanguage *language;
    GPtrArray *pieces;
} Finder;

/* A stretch of the file that is to be a piece. */
typedef struct {
    const char *text;
    gsize length;
    TkLineRange lines;
    guint64 hash;
    TkPiece *parent;
} Stretch;

static gboolean is_in_word(char byte) {
    return g_ascii_isalnum(byte) || byte == '_' || (guchar)byte > 0x7f;
}

void tk_words_add(GHashTable *words, const char *text, gsize length) {
    for (gsize start = 0, end = 0; start < length; start = ++end) {
        while (end < length && is_in_word(text[end]))
            end++;
        if (end > start)
            g_hash_table_add(words, g_strndup(text + start, end - start));
    }
}

static void free_piece(gpointer data) {
    TkPiece *piece = data;
    g_strfreev(piece->names);
    g_hash_table_unref(piece->words);
    g_free(piece);
}

/* `pattern` and `match` may be NULL. */
static gboolean matches(const char *pattern, Stretch stretch, GMatchInfo **match) {
    const GRegexCompileFlags flags = G_REGEX_RAW | G_REGEX_DOTALL | G_REGEX_DUPNAMES;
    return pattern && g_regex_match_full(tk_pattern(pattern, flags), stretch.text,
                                         (gssize)stretch.length, 0, 0, match, NULL);
}

/* Its names lie between `start` and `end`. */
static TkPiece *add_piece(const Finder *finder, Stretch stretch, TkPieceRole role, gsize start,
                          gsize end) {
    g_autoptr(GHashTable) names = tk_string_table_new();
    tk_words_add(names, stretch.text + start, end - start);
    g_autofree GStrv keys = (GStrv)g_hash_table_get_keys_as_array(names, NULL);
    const TkTestSyntax *syntax = finder->language->tests;
    TkPiece *piece = g_new(TkPiece, 1);
    *piece = (TkPiece){role,
                       stretch.parent,
                       stretch.lines,
                       stretch.hash,
                       g_strdupv(keys),
                       tk_string_table_new(),
                       role == TK_PIECE_TEST,
                       matches(syntax->reflection, stretch, NULL),
                       matches(syntax->scanning, stretch, NULL)};
    tk_words_add(piece->words, stretch.text, start);
    tk_words_add(piece->words, stretch.text + end, stretch.length - end);
    for (TkPiece *outer = stretch.parent; outer; outer = (TkPiece *)outer->parent) {
        outer->holds_test |= piece->holds_test;
        piece->hash = tk_hash_text(piece->hash, outer->names[0] ? outer->names[0] : "");
    }
    g_ptr_array_add(finder->pieces, piece);
    return piece;
}

/* Each name is a piece, so that a longer list changes nothing for the others. */
static void add_imports(const Finder *finder, Stretch stretch, gsize start, gsize end) {
    g_autofree char *list = g_strndup(stretch.text + start, end - start);
    g_auto(GStrv) items = g_strsplit_set(list, ",\n()\\", -1);
    for (GStrv item = items; *item; item++) {
        (*item)[strcspn(*item, "#")] = '\0';
        if (!*g_strstrip(*item) || g_str_has_prefix(*item, "//"))
            continue;
        g_autofree char *text = g_strdup_printf("%.*s %s", (int)start, stretch.text, *item);
        gboolean is_nameless = tk_matches("^[_.] |\\*$", *item, G_REGEX_RAW);
        Stretch own = {text, strlen(text), stretch.lines, tk_hash_text(0, text), stretch.parent};
        TkPiece *piece = add_piece(finder, own, is_nameless ? TK_PIECE_SHARED : TK_PIECE_IMPORTS,
                                   start, own.length);
        tk_words_add(piece->words, *item, strlen(*item));
    }
}

/* NULL for a list of imports. */
static TkPiece *add_stretch(const Finder *finder, Stretch stretch) {
    for (const TkPieceRule *rule = finder->language->tests->rules; rule->pattern; rule++) {
        g_autoptr(GMatchInfo) match = NULL;
        if (rule->is_for_members != (stretch.parent != NULL) ||
            !matches(rule->pattern, stretch, &match))
            continue;
        int start = 0;
        int end = 0;
        if (!g_match_info_fetch_named_pos(match, "defined", &start, &end) || start < 0)
            start = end = 0;
        if (rule->role != TK_PIECE_IMPORTS)
            return add_piece(finder, stretch, rule->role, start, end);
        add_imports(finder, stretch, start, end);
        return NULL;
    }
    return add_piece(finder, stretch, stretch.parent ? TK_PIECE_SHARED : TK_PIECE_GLOBAL, 0, 0);
}

static void add_nodes(const Finder *finder, const TkNode *scope, TkPiece *parent) {
    for (guint index = 0; index < scope->parts->len; index++) {
        const TkNode *node = tk_node_part(scope, index);
        gboolean is_class = node->kind == TK_NODE_SCOPE;
        const TkToken *last = is_class ? node->body : node->end - 1;
        TkPiece *piece = add_stretch(
            finder, (Stretch){node->first->text, last->text + last->length - node->first->text,
                              tk_node_lines(node), tk_tokens_hash(node->first, last + 1), parent});
        if (piece && is_class)
            add_nodes(finder, node, piece);
    }
}

/* Comments within it count: the output of one of Go's examples is one. */
static Stretch stretch_of(const GArray *lines, TkLineRange range, TkPiece *parent) {
    const TkTextLine *first = tk_text_line(lines, range.first);
    const TkTextLine *last = tk_text_line(lines, range.last);
    const char *text = first->text + first->indent;
    Stretch stretch = {text, last->text + last->length - text, range, 0, parent};
    for (guint number = range.first; number <= range.last; number++) {
        const TkTextLine *line = tk_text_line(lines, number);
        if (line->is_quoted || line->length > line->indent)
            stretch.hash =
                tk_hash_join(tk_hash_bytes(stretch.hash, line->text, line->length), '\n');
    }
    return stretch;
}

/* The last line of the statement that starts at `first`, with its decorators. `head` gets the last
 * before its body. */
static guint find_end(const Finder *finder, const GArray *lines, guint first, guint limit,
                      guint *head) {
    const char *const *decorators = finder->language->lines->decorators;
    const TkTextLine *start = tk_text_line(lines, first);
    guint last = first;
    *head = 0;
    for (guint number = first + 1; number <= limit; number++) {
        const TkTextLine *line = tk_text_line(lines, number);
        if (line->is_blank)
            continue;
        gboolean is_next = !line->is_continued && line->indent <= start->indent;
        if (is_next && !tk_has_any_prefix(start->text + start->indent, decorators))
            break;
        if (is_next)
            start = line;
        else if (!line->is_continued && !*head)
            *head = last;
        last = number;
    }
    return last;
}

static void add_lines(const Finder *finder, const GArray *lines, TkLineRange range, TkPiece *parent,
                      guint depth) {
    for (guint first = range.first, head = 0; first <= range.last; first++) {
        if (tk_text_line(lines, first)->is_blank)
            continue;
        TkLineRange own = {first, find_end(finder, lines, first, range.last, &head)};
        Stretch top = stretch_of(lines, (TkLineRange){first, head ? head : own.last}, parent);
        gboolean is_class = head && depth < TK_DEEPEST_NODE &&
                            matches(finder->language->tests->class_head, top, NULL);
        top.lines = own;
        TkPiece *piece = add_stretch(finder, is_class ? top : stretch_of(lines, own, parent));
        if (piece && is_class)
            add_lines(finder, lines, (TkLineRange){head + 1, own.last}, piece, depth + 1);
        first = own.last;
    }
}

GPtrArray *tk_pieces_find(const char *text, const TkLanguage *language) {
    Finder finder = {language, g_ptr_array_new_with_free_func(free_piece)};
    g_autoptr(GArray) lines = language->lines ? tk_text_lines_read(text, language->lines) : NULL;
    g_autoptr(GArray) tokens = language->tokens ? tk_tokens_read(text, language->tokens) : NULL;
    g_autoptr(TkNode) file = tokens ? tk_outline(tokens, language->tokens) : NULL;
    if (lines)
        add_lines(&finder, lines, (TkLineRange){1, lines->len - 1}, NULL, 0);
    else if (file)
        add_nodes(&finder, file, NULL);
    else
        add_piece(&finder, (Stretch){text, strlen(text), .hash = tk_hash_text(0, text)},
                  TK_PIECE_GLOBAL, 0, 0);
    return finder.pieces;
}
