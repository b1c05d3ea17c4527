#include "backends/go/language.h"

#include "source/text_lines.h"

static const char *skip_literal(const char *text) {
    if (*text == '"' || *text == '`')
        return tk_skip_string(text + 1, *text == '"' ? "\"" : "`", *text == '"');
    return *text == '\'' ? tk_skip_character(text) : text;
}

/* A function can only hide a name of the language's own: any other would be declared twice. */
static gboolean needs_a_call(const char *name) {
    return !g_regex_match_simple(
        "^(init|any|append|bool|byte|cap|clear|close|comparable|complex\\d*|copy|delete|error|"
        "false|float\\d+|imag|iota|len|make|max|min|new|nil|panic|print|println|real|recover|rune|"
        "string|true|u?int\\d*|uintptr)$",
        name, G_REGEX_RAW, 0);
}

static const TkLineSyntax syntax = {
    .line_comment = "//",
    .directive = "//go:",
    .has_block_comments = TRUE,
    .makes_comments_count = "import \"C\"", /* they are the C part of such a file */
    .skip_literal = skip_literal,
    .head = "^func\\s*(?:\\((?:\\S+\\s+)?\\*?" TK_NAME_GROUP "[^)]*\\))?\\s*" TK_NAME_GROUP,
    .ends_with_line = TRUE,
    .needs_a_call = needs_a_call,
    .decorators = (const char *const[]){"//go:", "//export ", NULL},
};

const TkLanguage tk_go_language = {.name = "Go", .endings = ".go", .lines = &syntax};
