/* Splits a function's body into statements. An `else`, a `catch` and the `while` of a `do` stand
 * beside the statement that they go on from. */
#include "source/outline.h"

/* The token after the first one at this depth that is one of `endings`. */
static const TkToken *after_next(const TkToken *token, const TkToken *end, const char *endings) {
    while (token < end && !tk_token_is(token, endings))
        token = tk_token_skip(token);
    return MIN(token + 1, end);
}

/* Where the head of a compound statement ends; NULL if it is none. */
static const TkToken *find_body(const TkToken *token) {
    if (tk_token_is(token, "{"))
        return token;
    if (!tk_token_is(token, "if else for while do switch try catch finally synchronized"))
        return NULL;
    const TkToken *next = token + 1 + tk_token_is(token + 1, "constexpr");
    return tk_token_is(next, "(") && !tk_token_is(token, "else do") ? tk_token_skip(next) : next;
}

/* A call that neither an operator nor a semicolon follows can only be a macro, as in
 * `CASE(ADD) {`. Returns the token after it, or NULL. */
static const TkToken *after_macro(const TkToken *token) {
    if (token->kind != TK_TOKEN_WORD || tk_token_is(token, "return throw assert yield") ||
        !tk_token_is(token + 1, "("))
        return NULL;
    const TkToken *next = tk_token_skip(token + 1);
    return next->kind == TK_TOKEN_WORD || tk_token_is(next, "{ :") ? next : NULL;
}

static const TkToken *add_statement(TkNode *parent, const TkToken *token, const TkToken *end,
                                    guint depth);

static const TkToken *add_compound(TkNode *parent, TkNodeKind kind, const TkToken *token,
                                   const TkToken *body, const TkToken *end, guint depth) {
    TkNode *node = tk_node_add(parent, kind, token, body);
    if (tk_token_is(body, "{")) {
        tk_statements_add(node, body, depth + 1);
        return tk_node_finish(node, tk_token_skip(body));
    }
    return tk_node_finish(node, body < end ? add_statement(node, body, end, depth + 1) : end);
}

static const TkToken *add_statement(TkNode *parent, const TkToken *token, const TkToken *end,
                                    guint depth) {
    if (token->kind == TK_TOKEN_DIRECTIVE)
        return tk_node_add_leaf(parent, TK_NODE_DIRECTIVE, token, token + 1);
    if (depth > TK_DEEPEST_NODE)
        return tk_node_add_leaf(parent, TK_NODE_LABEL, token, end);
    if (tk_token_is(token, "case default"))
        return tk_node_add_leaf(parent, TK_NODE_CASE, token, after_next(token, end, ": ->"));
    const TkToken *body = find_body(token);
    if (body)
        return add_compound(parent, TK_NODE_COMPOUND, token, body, end, depth);
    if (token->kind == TK_TOKEN_WORD && tk_token_is(token + 1, ":"))
        return tk_node_add_leaf(parent, TK_NODE_LABEL, token, token + 2);
    body = after_macro(token);
    if (body && tk_token_is(body, "{"))
        return add_compound(parent, TK_NODE_LABEL, token, body, end, depth);
    gboolean is_jump = tk_token_is(token, "break continue goto") ||
                       (tk_token_is(token, "return") && tk_token_is(token + 1, ";"));
    TkNodeKind kind = body ? TK_NODE_LABEL : is_jump ? TK_NODE_JUMP : TK_NODE_SIMPLE;
    return tk_node_add_leaf(parent, kind, token, after_next(token, end, body ? "; :" : ";"));
}

void tk_statements_add(TkNode *parent, const TkToken *brace, guint depth) {
    for (const TkToken *token = brace + 1; token < brace + brace->span;)
        token = add_statement(parent, token, brace + brace->span, depth);
}
