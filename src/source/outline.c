/* Splits a file into declarations. Taking a function for a declaration only costs precision. The
 * reverse would hide a table as code that never runs, so doubt goes the first way. */
#include "source/outline.h"

#include <string.h>

#define ATTRIBUTES "__attribute__ __declspec alignas _Alignas decltype noexcept throw requires"

/* What has been met of one declaration, outside its brackets. */
typedef struct {
    const TkToken *first;
    const TkNode *scope;
    const TkToken *name; /* before the last list of parameters */
    gboolean has_value;
    gboolean has_member_initialisers;
    gboolean names_scope;
} Head;

static gboolean is_annotation(const Head *head, const TkToken *word) {
    while (word - head->first >= 2 && tk_token_is(word - 1, "."))
        word -= 2;
    return word > head->first && tk_token_is(word - 1, "@");
}

static void note_token(Head *head, const TkToken *token, const TkTokenSyntax *syntax) {
    const TkToken *previous = token > head->first ? token - 1 : token;
    gboolean is_operator = tk_token_is(previous, "operator");
    if (token->kind == TK_TOKEN_SIGN && memchr(token->text, '=', token->length) && !is_operator)
        head->has_value = TRUE;
    if (tk_token_is(token, ":") && head->name && !head->names_scope)
        head->has_member_initialisers = TRUE;
    if (token->kind == TK_TOKEN_WORD)
        head->names_scope |= syntax->names_scope(token);
    gboolean names_function = token->kind == TK_TOKEN_WORD && !tk_token_is(token, ATTRIBUTES) &&
                              (tk_token_is(token + 1, "(") || tk_token_is(token, "operator"));
    names_function |= token->kind == TK_TOKEN_WORD && !head->name && syntax->names_bare_function &&
                      syntax->names_bare_function(head->scope, token);
    if (names_function && !head->has_member_initialisers && !is_annotation(head, token))
        head->name = token;
}

static gboolean is_function_body(const Head *head, const TkNode *parent, const TkToken *brace,
                                 const TkTokenSyntax *syntax) {
    if (!head->name || tk_token_is(tk_token_skip(brace), "; ,") ||
        tk_tokens_hold(head->first, head->name, "namespace"))
        return FALSE;
    return syntax->opens_function(parent, brace, head->names_scope);
}

static void add_declarations(TkNode *parent, const TkToken *token, const TkToken *end,
                             const TkTokenSyntax *syntax, guint depth);

/* Returns NULL if the declaration goes on after the braces. */
static const TkToken *add_braced(TkNode *parent, const Head *head, const TkToken *brace,
                                 const TkTokenSyntax *syntax, guint depth) {
    if (head->has_value || (head->has_member_initialisers && !tk_token_is(brace - 1, ") }")))
        return NULL;
    if (is_function_body(head, parent, brace, syntax)) {
        TkNode *function = tk_node_add(parent, TK_NODE_FUNCTION, head->first, brace);
        function->name = head->name;
        tk_statements_add(function, brace, depth + 1);
        return tk_node_finish(function, tk_token_skip(brace));
    }
    if (!head->names_scope)
        return tk_node_add_leaf(parent, TK_NODE_DECLARATION, head->first, tk_token_skip(brace));
    if (!syntax->has_functions_in_scopes || depth > TK_DEEPEST_NODE)
        return NULL;
    TkNode *scope = tk_node_add(parent, TK_NODE_SCOPE, head->first, brace);
    add_declarations(scope, brace + 1, brace + brace->span, syntax, depth + 1);
    return tk_node_finish(scope, tk_token_skip(brace));
}

/* A template's parameters may have values, and be classes. */
static const TkToken *after_template(const TkToken *first, const TkToken *end) {
    int depth = 0;
    for (const TkToken *token = first + 1;
         tk_token_is(first, "template") && token < end && !tk_token_is(token, "; {");
         token = tk_token_skip(token)) {
        for (guint index = 0; token->kind == TK_TOKEN_SIGN && index < token->length; index++)
            depth += (token->text[index] == '<') - (token->text[index] == '>');
        if (depth <= 0)
            return token;
    }
    return first;
}

static const TkToken *add_declaration(TkNode *parent, const TkToken *token, const TkToken *end,
                                      const TkTokenSyntax *syntax, guint depth) {
    if (token->kind == TK_TOKEN_DIRECTIVE)
        return tk_node_add_leaf(parent, TK_NODE_DIRECTIVE, token, token + 1);
    if (tk_token_is(token, "public protected private") && tk_token_is(token + 1, ":"))
        return tk_node_add_leaf(parent, TK_NODE_DECLARATION, token, token + 2);
    Head head = {token, parent};
    for (token = after_template(token, end); token < end && !tk_token_is(token, ";");
         token = tk_token_skip(token)) {
        const TkToken *after =
            tk_token_is(token, "{") ? add_braced(parent, &head, token, syntax, depth) : NULL;
        if (after)
            return after;
        note_token(&head, token, syntax);
    }
    return tk_node_add_leaf(parent, TK_NODE_DECLARATION, head.first, MIN(token + 1, end));
}

static void add_declarations(TkNode *parent, const TkToken *token, const TkToken *end,
                             const TkTokenSyntax *syntax, guint depth) {
    while (token < end)
        token = add_declaration(parent, token, end, syntax, depth);
}

TkNode *tk_outline(const GArray *tokens, const TkTokenSyntax *syntax) {
    const TkToken *first = &g_array_index(tokens, TkToken, 0);
    const TkToken *end = first + tokens->len - 1;
    TkNode *file = tk_node_add(NULL, TK_NODE_SCOPE, first, first);
    add_declarations(file, first, end, syntax, 0);
    tk_node_finish(file, end);
    return file;
}
