/* The nodes of an outline, which outline.c and statements.c both make. */
#include "source/outline.h"

TkNode *tk_node_add(TkNode *parent, TkNodeKind kind, const TkToken *first, const TkToken *body) {
    TkNode *node = g_new(TkNode, 1);
    *node = (TkNode){kind, first, body, .parent = parent,
                     .parts = g_ptr_array_new_with_free_func((GDestroyNotify)tk_node_free)};
    if (parent) {
        node->position = parent->parts->len;
        g_ptr_array_add(parent->parts, node);
    }
    return node;
}

const TkToken *tk_node_finish(TkNode *node, const TkToken *end) {
    node->end = end;
    node->hash = tk_tokens_hash(node->first, end);
    /* With the brace, which decides what a later `else` belongs to. */
    node->head_hash =
        tk_tokens_hash(node->first, node->body + (node->parts && tk_token_is(node->body, "{")));
    return end;
}

const TkToken *tk_node_add_leaf(TkNode *parent, TkNodeKind kind, const TkToken *first,
                                const TkToken *end) {
    TkNode *node = tk_node_add(parent, kind, first, end);
    g_clear_pointer(&node->parts, g_ptr_array_unref);
    return tk_node_finish(node, end);
}

void tk_node_free(TkNode *node) {
    g_clear_pointer(&node->parts, g_ptr_array_unref);
    g_free(node);
}

gboolean tk_tokens_hold(const TkToken *first, const TkToken *end, const char *choices) {
    for (; first < end; first++) {
        if (first->kind != TK_TOKEN_DIRECTIVE && tk_token_is(first, choices))
            return TRUE;
    }
    return FALSE;
}

gboolean tk_node_holds_directive(const TkNode *node) {
    for (const TkToken *token = node->first; token < node->end; token++) {
        if (token->kind == TK_TOKEN_DIRECTIVE)
            return TRUE;
    }
    return FALSE;
}

const TkNode *tk_node_function(const TkNode *node) {
    while (node && node->kind != TK_NODE_FUNCTION)
        node = node->parent;
    return node;
}

const TkNode *tk_node_holding(const TkNode *scope, const TkToken *token) {
    for (guint low = 0, high = scope->kind == TK_NODE_SCOPE ? scope->parts->len : 0; low < high;) {
        guint middle = low + (high - low) / 2;
        const TkNode *part = tk_node_part(scope, middle);
        if (token < part->first)
            high = middle;
        else if (token >= part->end)
            low = middle + 1;
        else
            return tk_node_holding(part, token);
    }
    return scope;
}
