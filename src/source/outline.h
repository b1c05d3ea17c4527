/* The shape of a source file: its declarations, and its functions' statements. No macro is expanded
 * and no name is looked up, so whatever is not plainly a function is left as one declaration. */
#pragma once

#include "source/tokens.h"

typedef enum {
    TK_NODE_DIRECTIVE,
    TK_NODE_SCOPE, /* the file, a class or a namespace */
    TK_NODE_DECLARATION,
    TK_NODE_FUNCTION,
    /* Statements. */
    TK_NODE_SIMPLE,
    TK_NODE_JUMP,
    TK_NODE_CASE,
    TK_NODE_LABEL,    /* or a macro that may stand for one, with the block that follows it */
    TK_NODE_COMPOUND, /* a block, or `if`, `else`, `try` or the like with its body */
} TkNodeKind;

typedef struct TkNode {
    TkNodeKind kind;
    const TkToken *first;
    const TkToken *body; /* where its head ends; `end` if it has no parts */
    const TkToken *end;
    const TkToken *name; /* of a function */
    guint64 hash;
    guint64 head_hash;
    const struct TkNode *parent;
    guint position;   /* among its parent's parts */
    GPtrArray *parts; /* NULL if it can have none */
} TkNode;

/* Deeper code is left in one piece. */
enum {
    TK_DEEPEST_NODE = 200
};

/* `tokens` must outlive it. */
TkNode *tk_outline(const GArray *tokens, const TkTokenSyntax *syntax);
void tk_node_free(TkNode *node);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TkNode, tk_node_free)

static inline const TkNode *tk_node_part(const TkNode *node, guint position) {
    return node->parts->pdata[position];
}

typedef struct {
    guint first;
    guint last;
} TkLineRange;

/* Of a node that has tokens. */
static inline TkLineRange tk_node_lines(const TkNode *node) {
    return (TkLineRange){node->first->line, node->end[-1].last_line};
}

/* The innermost scope, declaration or function that holds a token. */
const TkNode *tk_node_holding(const TkNode *scope, const TkToken *token);
/* The function that a node is, or lies in; NULL if there is none. */
const TkNode *tk_node_function(const TkNode *node);

/* Among these tokens, at any depth. */
gboolean tk_tokens_hold(const TkToken *first, const TkToken *end, const char *choices);
gboolean tk_node_holds_directive(const TkNode *node);

/* For the parsers. A node is added before its parts, and finished after them. */
TkNode *tk_node_add(TkNode *parent, TkNodeKind kind, const TkToken *first, const TkToken *body);
/* Returns `end`. */
const TkToken *tk_node_finish(TkNode *node, const TkToken *end);
const TkToken *tk_node_add_leaf(TkNode *parent, TkNodeKind kind, const TkToken *first,
                                const TkToken *end);
/* Those within `brace`. */
void tk_statements_add(TkNode *parent, const TkToken *brace, guint depth);
