#include "backends/javascript/language.h"

#include "source/text_lines.h"

#include <string.h>

enum {
    DEEPEST_TEMPLATE = 100
};

/* The text between JSX's tags may have an apostrophe, and a string ends on its line. */
static const char *skip_quoted(const char *text) {
    for (const char *next = text + 1; *next && *next != '\n'; next++) {
        if (*next == *text)
            return next + 1;
        next += *next == '\\' && next[1];
        next += *next == '\r' && next[-1] == '\\' && next[1];
    }
    return text;
}

static const char *skip_template(const char *text, guint depth) {
    guint braces = 0;
    for (text++; text && *text && (braces > 0 || *text != '`');) {
        if (braces > 0 && *text == '`') {
            text = depth < DEEPEST_TEMPLATE ? skip_template(text, depth + 1) : NULL;
        } else if (braces > 0) {
            braces += (*text == '{') - (*text == '}');
            text = MAX(strchr("'\"", *text) ? skip_quoted(text) : text, text + 1);
        } else {
            braces = g_str_has_prefix(text, "${");
            text += 1 + (braces || (*text == '\\' && text[1]));
        }
    }
    return text && *text ? text + 1 : NULL;
}

static const char *skip_literal(const char *text) {
    if (*text == '`')
        return skip_template(text, 0);
    return *text == '"' || *text == '\'' ? skip_quoted(text) : text;
}

/* After an operand, a slash divides. */
static const char *skip_pattern(const char *line, const char *text) {
    const char *before = text;
    while (before > line && g_ascii_isspace(before[-1]))
        before--;
    gsize length = before - line;
    if (length > 0 && !strchr("(,=:[!&|?{;+", before[-1]) &&
        !(length >= 2 && g_str_has_prefix(before - 2, "=>")) &&
        !(length >= 6 && g_str_has_prefix(before - 6, "return")))
        return text;
    gboolean is_in_class = FALSE;
    for (const char *next = text + 1; *next && *next != '\n'; next++) {
        if (*next == '/' && !is_in_class)
            return next + 1;
        is_in_class = *next == '[' || (is_in_class && *next != ']');
        next += *next == '\\' && next[1];
    }
    return text;
}

#define NAME "#?([\\w$\\x80-\\xff]+)"
#define MODIFIERS                                                                                  \
    "(?:(?:export|default|const|let|var|public|private|protected|static|readonly|override|async|"  \
    "get|set)\\s+)*"
#define DECLARED "function\\b\\s*\\*?\\s*" NAME
#define ASSIGNED                                                                                   \
    "(?:[\\w$]+\\.)*" NAME "\\s*(?::[^=]*=|[=:])\\s*(?:async\\s*)?"                                \
    "(?:function\\b|[\\w$(<].*=>\\s*\\{$|(?:<.*>)?\\(\\{?$)"
#define METHOD                                                                                     \
    "\\*?(?!(?:if|for|while|switch|catch|with|function|return)\\b)" NAME                           \
    "\\s*(?:<.*>)?\\((?:.*\\).*)?\\{?$"

static const TkLineSyntax syntax = {
    .line_comment = "//",
    .directive = "// @",
    .has_block_comments = TRUE,
    .makes_comments_count = "@((jest|vitest)-environment|jsx|ts-nocheck)",
    .skip_literal = skip_literal,
    .skip_pattern = skip_pattern,
    .head = "^\\s*" MODIFIERS "()(?|" DECLARED "|" ASSIGNED "|" METHOD ")",
    .has_heads_in_brackets = TRUE,
    .ends_with_line = TRUE,
    .runs_head_at_definition = TRUE,
    .decorators = (const char *const[]){"@", NULL},
};

/* Tests are closures that share their file's variables and hooks. */
static const TkTestSyntax test_syntax = {
    .rules = (const TkPieceRule[]){{"", TK_PIECE_SHARED}, {NULL}},
    .test_files = "\\.(test|spec)\\.[cm]?[jt]sx?$",
    .found_files = "(?!)",
};

const TkLanguage tk_javascript_language = {
    .name = "JavaScript",
    .endings = ".js .jsx .mjs .cjs .ts .tsx .mts .cts",
    .lines = &syntax,
    .tests = &test_syntax,
    .remover = &tk_javascript_remover,
};
