#include "source/text_lines.h"

#include <string.h>

typedef struct {
    TkLanguage language;
    gboolean do_comments_count;
    const char *quoted_until; /* the end of the latest string or comment */
    gboolean is_in_comment;
    gboolean has_backslash;
    int depth;
} Scanner;

/* These return the end of what starts at `text`, or NULL if it has none. */

static const char *skip_string(const char *text, const char *quote, gboolean has_escapes) {
    gsize length = strlen(quote);
    for (; *text && strncmp(text, quote, length) != 0; text++)
        text += has_escapes && *text == '\\' && text[1];
    return *text ? text + length : NULL;
}

static const char *skip_comment(const char *text, gboolean nests) {
    for (text += 2; text && *text && strncmp(text, "*/", 2) != 0;)
        text = nests && strncmp(text, "/*", 2) == 0 ? skip_comment(text, FALSE) : text + 1;
    return text && *text ? text + 2 : NULL;
}

/* In Rust the sign may also start a lifetime. */
static const char *skip_character(const char *text) {
    if (text[1] == '\\')
        return skip_string(text + 1, "'", TRUE);
    const char *next = text[1] ? g_utf8_find_next_char(text + 1, NULL) : text + 1;
    return *next == '\'' ? next + 1 : text + 1;
}

/* Returns `text` if no string starts there. */
static const char *skip_literal(const char *text, TkLanguage language) {
    if (language == TK_LANGUAGE_PYTHON && (*text == '"' || *text == '\'')) {
        g_autofree char *quote = g_strndup(text, text[1] == *text && text[2] == *text ? 3 : 1);
        return skip_string(text + strlen(quote), quote, TRUE);
    }
    gsize hashes = language == TK_LANGUAGE_RUST && *text == 'r' ? strspn(text + 1, "#") : 0;
    if (language == TK_LANGUAGE_RUST && *text == 'r' && text[1 + hashes] == '"') {
        g_autofree char *quote = g_strdup_printf("\"%.*s", (int)hashes, text + 1);
        return skip_string(text + 2 + hashes, quote, FALSE);
    }
    if (*text == '"' || (*text == '`' && language == TK_LANGUAGE_GO))
        return skip_string(text + 1, *text == '"' ? "\"" : "`", *text == '"');
    return *text == '\'' ? skip_character(text) : text;
}

static gboolean scan(Scanner *scanner, TkTextLine *line) {
    gboolean is_python = scanner->language == TK_LANGUAGE_PYTHON;
    const char *next = MAX(line->text, scanner->quoted_until);
    line->is_quoted = next > line->text;
    line->is_continued = line->is_quoted || scanner->depth > 0 || scanner->has_backslash;
    line->is_blank = !line->is_quoted || (scanner->is_in_comment && !scanner->do_comments_count);
    while (next && next < line->text + line->length) {
        if (is_python ? *next == '#' : strncmp(next, "//", 2) == 0) {
            line->is_blank &= !scanner->do_comments_count && !g_str_has_prefix(next, "//go:");
            break;
        }
        gboolean is_comment = !is_python && strncmp(next, "/*", 2) == 0;
        const char *end = is_comment ? skip_comment(next, scanner->language == TK_LANGUAGE_RUST)
                                     : skip_literal(next, scanner->language);
        line->is_blank &= is_comment ? !scanner->do_comments_count : g_ascii_isspace(*next);
        if (end != next) {
            scanner->is_in_comment = is_comment;
            scanner->quoted_until = next = end;
            continue;
        }
        scanner->depth += (strchr("([{", *next) != NULL) - (strchr(")]}", *next) != NULL);
        if (!g_ascii_isspace(*next))
            line->last_sign = *next;
        next++;
    }
    scanner->has_backslash = line->last_sign == '\\';
    line->depth = scanner->depth;
    return next && scanner->depth >= 0;
}

GArray *tk_text_lines_read(const char *text, TkLanguage language) {
    /* Comments are the C part of a cgo file, and may be doctests in Rust. */
    Scanner scanner = {language,
                       (language == TK_LANGUAGE_GO && strstr(text, "import \"C\"")) ||
                           (language == TK_LANGUAGE_RUST && strstr(text, "```")),
                       text};
    g_autoptr(GArray) lines = g_array_new(FALSE, FALSE, sizeof(TkTextLine));
    g_array_append_vals(lines, &(TkTextLine){text, .is_blank = TRUE}, 1);
    while (*text) {
        gsize length = strcspn(text, "\n");
        TkTextLine line = {text, length - (length > 0 && text[length - 1] == '\r'),
                           strspn(text, " \t")};
        if (tk_language_goes_by_lines(language) && !scan(&scanner, &line))
            return NULL;
        g_array_append_val(lines, line);
        text += length + (text[length] == '\n');
    }
    return scanner.depth == 0 ? g_steal_pointer(&lines) : NULL;
}
