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

const TkLanguage tk_python_language = {.name = "Python", .endings = ".py", .lines = &syntax};
