#include "source/text_lines.h"

#include "util/patterns.h"

#include <string.h>

typedef struct {
    const TkLineSyntax *syntax;
    gboolean do_comments_count;
    const char *quoted_until; /* the end of the latest string or comment */
    gboolean is_in_comment;
    gboolean has_backslash;
    int depth;
} Scanner;

const char *tk_skip_string(const char *text, const char *quote, gboolean has_escapes) {
    gsize length = strlen(quote);
    for (; *text && strncmp(text, quote, length) != 0; text++)
        text += has_escapes && *text == '\\' && text[1];
    return *text ? text + length : NULL;
}

const char *tk_skip_comment(const char *text, gboolean nests) {
    for (text += 2; text && *text && strncmp(text, "*/", 2) != 0;)
        text = nests && strncmp(text, "/*", 2) == 0 ? tk_skip_comment(text, FALSE) : text + 1;
    return text && *text ? text + 2 : NULL;
}

const char *tk_skip_character(const char *text) {
    if (text[1] == '\\')
        return tk_skip_string(text + 1, "'", TRUE);
    const char *next = text[1] ? g_utf8_find_next_char(text + 1, NULL) : text + 1;
    return *next == '\'' ? next + 1 : text + 1;
}

/* `prefix` may be NULL. */
static gboolean starts(const char *text, const char *prefix) {
    return prefix && strncmp(text, prefix, strlen(prefix)) == 0;
}

static gboolean scan(Scanner *scanner, TkTextLine *line) {
    const TkLineSyntax *syntax = scanner->syntax;
    const char *next = MAX(line->text, scanner->quoted_until);
    line->is_quoted = next > line->text;
    line->is_continued = line->is_quoted || scanner->depth > 0 || scanner->has_backslash;
    line->is_blank = !line->is_quoted || (scanner->is_in_comment && !scanner->do_comments_count);
    while (next && next < line->text + line->length) {
        if (starts(next, syntax->line_comment)) {
            line->is_blank &= !scanner->do_comments_count && !starts(next, syntax->directive);
            break;
        }
        gboolean is_comment = syntax->has_block_comments && starts(next, "/*");
        const char *end = is_comment ? tk_skip_comment(next, syntax->nests_comments)
                          : *next == '/' && syntax->skip_pattern
                              ? syntax->skip_pattern(line->text, next)
                              : syntax->skip_literal(next);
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

GArray *tk_text_lines_read(const char *text, const TkLineSyntax *syntax) {
    const char *mark = syntax ? syntax->makes_comments_count : NULL;
    Scanner scanner = {syntax, mark && tk_matches(mark, text, G_REGEX_RAW), text};
    g_autoptr(GArray) lines = g_array_new(FALSE, FALSE, sizeof(TkTextLine));
    g_array_append_vals(lines, &(TkTextLine){text, .is_blank = TRUE}, 1);
    while (*text) {
        gsize length = strcspn(text, "\n");
        TkTextLine line = {text, length - (length > 0 && text[length - 1] == '\r'),
                           strspn(text, " \t")};
        if (syntax && !scan(&scanner, &line))
            return NULL;
        g_array_append_val(lines, line);
        text += length + (text[length] == '\n');
    }
    return scanner.depth == 0 ? g_steal_pointer(&lines) : NULL;
}
