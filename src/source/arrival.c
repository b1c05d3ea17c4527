#include "source/arrival.h"

typedef struct {
    GHashTable *code_lines;
    GArray *ranges;
} Search;

gboolean tk_has_code(GHashTable *code_lines, TkLineRange lines) {
    for (guint line = lines.first; line <= lines.last; line++) {
        if (g_hash_table_contains(code_lines, GUINT_TO_POINTER(line)))
            return TRUE;
    }
    return FALSE;
}

static void add_lines(const Search *search, const TkNode *node) {
    TkLineRange lines = tk_node_lines(node);
    g_array_append_val(search->ranges, lines);
}

/* Whether it can be jumped into from outside. */
static gboolean has_label(const TkNode *node, gboolean counts_cases) {
    if (node->kind == TK_NODE_LABEL || (node->kind == TK_NODE_CASE && counts_cases))
        return TRUE;
    for (guint index = 0; node->parts && index < node->parts->len; index++) {
        if (has_label(tk_node_part(node, index),
                      counts_cases && !tk_token_is(node->first, "switch")))
            return TRUE;
    }
    return FALSE;
}

static gboolean ends_do_loop(const TkNode *node) {
    return tk_token_is(node->first, "while") && node->position > 0 &&
           tk_token_is(tk_node_part(node->parent, node->position - 1)->first, "do");
}

/* In `} else if (DEBUG) {` the line's only code may be the jump that ends the branch before. */
static gboolean may_borrow_line(const TkNode *node) {
    gboolean follows_brace = FALSE;
    for (const TkToken *token = node->first;
         token > tk_node_function(node)->body && token[-1].line == node->first->line; token--)
        follows_brace |= tk_token_is(token - 1, "}");
    for (const TkToken *token = node->first + 1; follows_brace && token < node->body; token++) {
        if (tk_token_is(token, "sizeof"))
            token += token[1].span;
        else if (token->kind == TK_TOKEN_WORD && g_ascii_islower(*token->text) &&
                 !tk_token_is(token, "true false") && !tk_token_is(token + 1, "("))
            return FALSE; /* it has a variable, and so code */
    }
    return follows_brace;
}

/* Whether all that come to it or pass it run one of its lines. Not so a jump, which compilers join
 * to the jumps that lead there; nor a line whose code may be that of a lambda or a local class. */
static gboolean is_witness(const Search *search, const TkNode *node) {
    gboolean has_condition = node->kind == TK_NODE_COMPOUND && !ends_do_loop(node) &&
                             tk_token_is(node->first, "if for while switch synchronized");
    return (has_condition || (node->kind == TK_NODE_SIMPLE && !tk_token_is(node->first, ";"))) &&
           !tk_tokens_hold(node->first, node->body, "{ constexpr") && !may_borrow_line(node) &&
           tk_has_code(search->code_lines,
                       (TkLineRange){node->first->line, node->body[-1].last_line});
}

static void add_statement(const Search *search, const TkNode *node);

/* For those that come to the place before a part. */
static void add_way_there(const Search *search, const TkNode *parent, guint position) {
    while (position-- > 0) {
        const TkNode *earlier = tk_node_part(parent, position);
        if (earlier->kind == TK_NODE_CASE || earlier->kind == TK_NODE_JUMP ||
            earlier->kind == TK_NODE_DIRECTIVE)
            break;
        if (has_label(earlier, FALSE)) {
            add_lines(search, tk_node_function(parent));
            return;
        }
        add_lines(search, earlier);
        if (is_witness(search, earlier))
            return;
    }
    add_statement(search, parent);
}

static void add_statement(const Search *search, const TkNode *node) {
    add_lines(search, node);
    if (node->kind != TK_NODE_FUNCTION && !is_witness(search, node))
        add_way_there(search, node->parent, node->position);
}

static gboolean may_declare(const TkNode *node) {
    const TkToken *second = node->first + 1;
    return node->kind == TK_NODE_SIMPLE && node->first->kind == TK_TOKEN_WORD &&
           !tk_token_is(node->first, "return throw") &&
           (second->kind == TK_TOKEN_WORD || tk_token_is(second, "* ** & && < :: {"));
}

typedef struct {
    gboolean has_label;
    gboolean may_declare;
    gboolean goes_on; /* from the statement before, which it changes */
} Traits;

static void add_traits(Traits *traits, TkStretch stretch) {
    for (guint position = stretch.first; position < stretch.end; position++) {
        const TkNode *node = tk_node_part(stretch.parent, position);
        traits->has_label |= has_label(node, TRUE);
        traits->may_declare |= may_declare(node);
        traits->goes_on |= tk_token_is(node->first, "else catch finally");
    }
}

static gboolean follows_directive(TkStretch stretch) {
    const TkToken *next = stretch.first > 0 ? tk_node_part(stretch.parent, stretch.first - 1)->end
                                            : stretch.parent->body + 1;
    return next[-1].kind == TK_TOKEN_DIRECTIVE;
}

void tk_arrival_add(const TkReplacement *replacement, GHashTable *code_lines, GArray *ranges) {
    const Search search = {code_lines, ranges};
    TkStretch old = replacement->before;
    guint count = old.parent->parts->len;
    Traits traits = {0};
    add_traits(&traits, old);
    add_traits(&traits, replacement->after);
    if (traits.has_label) {
        add_lines(&search, tk_node_function(old.parent));
        return;
    }
    /* A name holds for the rest of its block, which a jump can enter further on. */
    for (guint position = old.first; position < (traits.may_declare ? count : old.end); position++)
        add_lines(&search, tk_node_part(old.parent, position));
    const TkNode *next = old.first < count ? tk_node_part(old.parent, old.first) : NULL;
    gboolean is_plain_entry = !traits.goes_on && (old.first < old.end || !follows_directive(old));
    if (next && is_plain_entry && is_witness(&search, next))
        add_lines(&search, next);
    else
        add_way_there(&search, old.parent, old.first);
}
