#include "backends/go/language.h"

#include "source/text_lines.h"
#include "util/patterns.h"

#define OWN_NAME                                                                                   \
    "(?:init|any|append|bool|byte|cap|clear|close|comparable|complex\\d*|copy|delete|error|"       \
    "false|float\\d+|imag|iota|len|make|max|min|new|nil|panic|print|println|real|recover|rune|"    \
    "string|true|u?int\\d*|uintptr)"

static const char *skip_literal(const char *text) {
    if (*text == '"' || *text == '`')
        return tk_skip_string(text + 1, *text == '"' ? "\"" : "`", *text == '"');
    return *text == '\'' ? tk_skip_character(text) : text;
}

/* A function can only hide a name of the language's own: any other would be declared twice. */
static gboolean needs_a_call(const char *name) {
    return !tk_matches("^" OWN_NAME "$", name, G_REGEX_RAW);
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

#define NAME "(?<defined>[\\w\\x80-\\xff]+)"
#define DIRECTIVES "\\A(?://go:[^\\n]*\\n\\s*)*"

static const TkPieceRule rules[] = {
    {"\\Apackage\\s", TK_PIECE_IDLE},
    {DIRECTIVES "(?:package\\s|(?:func|type|var|const)\\s+(?:TestMain|_|" OWN_NAME ")\\b)",
     TK_PIECE_SHARED},
    {"\\Aimport\\b(?<defined>.*)", TK_PIECE_IMPORTS},
    {DIRECTIVES "func\\s+(?=Test|Example|Fuzz|Benchmark)" NAME, TK_PIECE_TEST},
    /* A method stands for its type, as an interface may call it. */
    {DIRECTIVES "func\\s*\\((?:\\w+\\s+)?\\*?" NAME, TK_PIECE_NAMED},
    {DIRECTIVES "(?:func|type|var|const)\\s+" NAME "(?![\\w,])", TK_PIECE_NAMED},
    {"", TK_PIECE_SHARED},
    {NULL},
};

static const TkTestSyntax test_syntax = {
    .rules = rules,
    .test_files = "^(?!(.*/)?testdata/).*_test\\.go$",
    .found_files = "",
    .shares_folder = TRUE,
};

const TkLanguage tk_go_language = {
    .name = "Go",
    .endings = ".go",
    .lines = &syntax,
    .tests = &test_syntax,
    .remover = &tk_go_remover,
};
