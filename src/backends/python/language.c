#include "backends/python/language.h"

#include "source/text_lines.h"

#include <string.h>

static const char *skip_literal(const char *text) {
    if (*text != '"' && *text != '\'')
        return text;
    g_autofree char *quote = g_strndup(text, text[1] == *text && text[2] == *text ? 3 : 1);
    return tk_skip_string(text + strlen(quote), quote, TRUE);
}

/* It is empty if there is none. */
static char *docstring_of(const char *body) {
    while (g_ascii_isspace(*body) || *body == '#')
        body += *body == '#' ? strcspn(body, "\n") : 1;
    const char *quote = body + (*body && strchr("rRuU", *body));
    const char *end = skip_literal(quote);
    return g_strndup(body, end && end != quote ? end - body : 0);
}

static const char *find_hidden_reach(const TkFunctionChange *change) {
    g_autofree char *before = docstring_of(change->old_body);
    g_autofree char *after = docstring_of(change->new_body);
    if (!g_str_equal(before, after))
        return "a docstring, which a doctest or a help text reads without running the function";
    return strstr(change->before, "yield") && !strstr(change->after, "yield")
               ? "it was a generator, which runs no line until it is read"
               : NULL;
}

/* A module may have hooks, such as __getattr__. */
static gboolean needs_a_call(const char *name) {
    return !g_str_has_prefix(name, "__");
}

static const TkLineSyntax syntax = {
    .line_comment = "#",
    .skip_literal = skip_literal,
    .head = "^\\s*(?:class\\s+" TK_NAME_GROUP "|(?:async\\s+)?def\\s+" TK_NAME_GROUP ")",
    .is_indented = TRUE,
    .runs_head_at_definition = TRUE,
    .counts_first_line = TRUE,
    .find_hidden_reach = find_hidden_reach,
    .needs_a_call = needs_a_call,
    .decorators = (const char *const[]){"@", NULL},
};

#define NAME "(?<defined>[\\w\\x80-\\xff]+)"
#define DECORATORS "\\A(?:@.*?\\n[ \\t]*)??"
#define DEF DECORATORS "(?:async\\s+)?def\\s+"
#define CLASS DECORATORS "class\\s+" NAME
#define FIXTURE "\\A(?=@[\\w.]*fixture|@.*?\\n[ \\t]*@[\\w.]*fixture)"
#define TEST DEF "(?=test)" NAME
#define DOCSTRING "\\A[rRuU]?[\"']"

static const TkPieceRule rules[] = {
    {DEF "pytest_|\\Apytest_plugins\\b", TK_PIECE_GLOBAL},
    {FIXTURE "(?=.*?\\b(?:autouse|name)\\s*=)" DEF NAME, TK_PIECE_SHARED},
    {DEF "(?=(?i:set_?up|tear_?down)(?i:_?(?:module|function))?\\b|load_tests|__)" NAME,
     TK_PIECE_SHARED},
    {FIXTURE DEF NAME, TK_PIECE_NAMED},
    {TEST, TK_PIECE_TEST},
    {DEF NAME, TK_PIECE_NAMED},
    {CLASS, TK_PIECE_NAMED},
    {"\\A(?:from\\s+[\\w.]+\\s+)?import\\b(?<defined>[^;]*)\\z", TK_PIECE_IMPORTS},
    {"\\A(?=pytestmark|collect_ignore|__)" NAME "\\s*[:=]", TK_PIECE_SHARED},
    {"\\A(?<defined>\\w+(?:\\s*,\\s*\\w+)*)\\s*(?::[^=\\n]*)?=", TK_PIECE_NAMED},
    {DOCSTRING "(?!.*>>>)|\\Aif __name__[^\\n]*:\\s*[^\\n]*(?:unittest|pytest)\\.main\\([^\\n]*\\z",
     TK_PIECE_IDLE},
    {FIXTURE, TK_PIECE_SHARED, .is_for_members = TRUE},
    {TEST, TK_PIECE_TEST, .is_for_members = TRUE},
    {CLASS, TK_PIECE_NAMED, .is_for_members = TRUE},
    {NULL},
};

static const TkTestSyntax test_syntax = {
    .rules = rules,
    .class_head = CLASS,
    .test_files = "(^|/)(test_[^/]*|[^/]*_test)\\.py$",
    .found_files = "(^|/)conftest\\.py$",
    .reflection = "\\b(dir|vars|globals|getmembers|getattr|hasattr|eval)\\(|__dict__",
    .wildcard = "import\\s*\\*",
};

const TkLanguage tk_python_language = {
    .name = "Python",
    .endings = ".py",
    .lines = &syntax,
    .tests = &test_syntax,
    .remover = &tk_python_remover,
};
