#include "source/edits.h"

#include <string.h>

typedef struct {
    const TkTokenSyntax *syntax;
    const TkNode *before;
    const TkNode *after;
    GHashTable *code_lines;
    TkReach declaration_reach;
    GArray *edits;
    const TkReplacement *replacement; /* the one in hand */
} Finder;

static void clear_edit(gpointer edit) {
    g_array_unref(((TkEdit *)edit)->ranges);
    g_free(((TkEdit *)edit)->unseen_function);
    g_free(((TkEdit *)edit)->new_function);
}

GArray *tk_edits_new(void) {
    GArray *edits = g_array_new(FALSE, FALSE, sizeof(TkEdit));
    g_array_set_clear_func(edits, clear_edit);
    return edits;
}

TkEdit *tk_edits_add(GArray *edits, TkLineRange lines) {
    TkEdit edit = {lines, .ranges = g_array_new(FALSE, FALSE, sizeof(TkLineRange))};
    g_array_append_val(edits, edit);
    return &g_array_index(edits, TkEdit, edits->len - 1);
}

/* Also where a macro, such as FMT_CONSTEXPR, stands for the word. */
static gboolean may_run_in_compiler(const TkNode *function) {
    g_autofree char *head =
        g_ascii_strdown(function->first->text, function->name->text - function->first->text);
    return strstr(head, "constexpr") || strstr(head, "consteval");
}

gboolean tk_function_has_plain_head(const TkNode *function) {
    guint lists = 0;
    for (const TkToken *token = function->first; token < function->body && !tk_token_is(token, ":");
         token = tk_token_skip(token)) {
        if ((tk_token_is(token, "@") && !tk_token_is(token + 1, "Override")) ||
            token->kind == TK_TOKEN_DIRECTIVE)
            return FALSE;
        lists += tk_token_is(token, "(");
    }
    return lists == 1 && !may_run_in_compiler(function);
}

gboolean tk_node_mentions(const TkNode *node, const TkToken *name) {
    for (guint index = 0; node->kind == TK_NODE_SCOPE && index < node->parts->len; index++) {
        if (tk_node_mentions(tk_node_part(node, index), name))
            return TRUE;
    }
    const TkToken *end = node->kind == TK_NODE_SCOPE ? node->body : node->end;
    for (const TkToken *token = node->first; token < end; token++) {
        if (token->hash == name->hash && !tk_token_is(node->first, "import"))
            return TRUE;
    }
    return FALSE;
}

void tk_edit_widen(TkEdit *edit, TkReach reach, const char *cause) {
    if (reach > edit->reach) {
        edit->reach = reach;
        edit->cause = cause;
    }
}

/* What callers bind to: not what it throws, nor its member initialisers. */
static guint64 hash_signature(const TkNode *function, const TkTokenSyntax *syntax) {
    guint64 hash = 0;
    for (const TkToken *token = function->first;
         token < function->body && !tk_token_is(token, ": throws"); token++) {
        if (!syntax->binds_without_names || token->kind != TK_TOKEN_WORD ||
            !tk_token_is(token + 1, ", )"))
            hash = tk_hash_join(hash, token->hash);
    }
    return hash;
}

static gboolean has_signature(TkStretch stretch, const TkNode *function,
                              const TkTokenSyntax *syntax) {
    guint64 hash = hash_signature(function, syntax);
    for (guint position = stretch.first; position < stretch.end; position++) {
        const TkNode *node = tk_node_part(stretch.parent, position);
        if (node->kind == TK_NODE_FUNCTION && node->name->hash == function->name->hash &&
            hash_signature(node, syntax) == hash)
            return TRUE;
    }
    return FALSE;
}

static void judge_new_function(const Finder *finder, const TkNode *function, TkEdit *edit) {
    if (has_signature(finder->replacement->before, function, finder->syntax))
        return;
    gboolean is_known_name = tk_node_mentions(finder->before, function->name);
    tk_edit_widen(edit, finder->syntax->reach_of_new_function(function, is_known_name),
                  "a new function or signature, which unchanged calls may now go to");
}

static void note_function(const Finder *finder, const TkNode *function, TkEdit *edit) {
    if (!edit->unseen_function && !tk_has_code(finder->code_lines, tk_node_lines(function)))
        edit->unseen_function = g_strndup(function->name->text, function->name->length);
}

static void judge_declaration(const Finder *finder, const TkNode *node, gboolean is_new,
                              TkEdit *edit) {
    if (!is_new) {
        TkLineRange lines = tk_node_lines(node);
        g_array_append_val(edit->ranges, lines);
    }
    edit->changes_shape |= !tk_token_is(node->first, "import");
    edit->is_code |= is_new && node->kind == TK_NODE_FUNCTION;
    if (node->kind == TK_NODE_FUNCTION && !tk_function_has_plain_head(node))
        tk_edit_widen(edit, TK_REACH_ALL, "a function with an annotation, an attribute or a macro");
    else if (node->kind == TK_NODE_FUNCTION && is_new)
        judge_new_function(finder, node, edit);
    else if (node->kind == TK_NODE_FUNCTION)
        note_function(finder, node, edit);
    else if (finder->syntax->judge_declaration)
        finder->syntax->judge_declaration(node, is_new ? finder->before : finder->after, edit);
    else if (node->kind != TK_NODE_DIRECTIVE)
        tk_edit_widen(edit, finder->declaration_reach,
                      "a constant, a table, a type or a declaration");
}

/* A header may define things too, and what stands before it can change them. */
static gboolean may_shape_header(const TkNode *node, gboolean is_new) {
    TkInclusion own = tk_token_inclusion(node->first);
    if (own == TK_INCLUDES_LIBRARY || node->kind == TK_NODE_FUNCTION)
        return FALSE;
    if (own != TK_INCLUDES_NOTHING)
        return !is_new;
    for (const TkToken *token = node->end; token->kind != TK_TOKEN_END; token++) {
        if (tk_token_inclusion(token) != TK_INCLUDES_NOTHING)
            return TRUE;
    }
    return FALSE;
}

static void judge_side(const Finder *finder, TkStretch stretch, gboolean is_new, TkEdit *edit) {
    for (guint position = stretch.first; position < stretch.end; position++) {
        const TkNode *node = tk_node_part(stretch.parent, position);
        if ((stretch.parent->kind == TK_NODE_SCOPE || tk_node_holds_directive(node)) &&
            finder->declaration_reach == TK_REACH_FILE && may_shape_header(node, is_new))
            tk_edit_widen(edit, TK_REACH_ALL, "it may change what a header defines");
        if (tk_node_holds_directive(node))
            tk_edit_widen(edit, finder->declaration_reach, "a macro or another preprocessor line");
        if (stretch.parent->kind == TK_NODE_SCOPE)
            judge_declaration(finder, node, is_new, edit);
    }
}

static TkLineRange lines_of(TkStretch stretch) {
    if (stretch.first < stretch.end)
        return (TkLineRange){tk_node_part(stretch.parent, stretch.first)->first->line,
                             tk_node_lines(tk_node_part(stretch.parent, stretch.end - 1)).last};
    guint line = stretch.first > 0 ? tk_node_part(stretch.parent, stretch.first - 1)->end->line
                                   : stretch.parent->body->line;
    return (TkLineRange){line, line};
}

static gboolean is_import(TkStretch stretch) {
    return stretch.first < stretch.end &&
           tk_token_is(tk_node_part(stretch.parent, stretch.end - 1)->first, "import");
}

static gboolean adds_only_tests(const TkReplacement *replacement) {
    TkStretch added = replacement->after;
    for (guint position = added.first; position < added.end; position++) {
        const TkNode *node = tk_node_part(added.parent, position);
        if (node->kind != TK_NODE_FUNCTION || node->name != node->first ||
            !tk_token_is(node->name, "TEST TEST_F TEST_P TYPED_TEST") ||
            tk_node_holds_directive(node))
            return FALSE;
    }
    return replacement->before.first == replacement->before.end;
}

static void add_edit(const Finder *finder) {
    const TkReplacement *replacement = finder->replacement;
    TkEdit *edit = tk_edits_add(finder->edits, lines_of(replacement->after));
    judge_side(finder, replacement->before, FALSE, edit);
    judge_side(finder, replacement->after, TRUE, edit);
    edit->adds_only_tests = adds_only_tests(replacement);
    const TkNode *function = tk_node_function(replacement->before.parent);
    if (function) {
        tk_arrival_add(replacement, finder->code_lines, edit->ranges);
        note_function(finder, function, edit);
        edit->is_code = edit->reach == TK_REACH_LINES;
        if (may_run_in_compiler(function))
            tk_edit_widen(edit, TK_REACH_ALL, "a function that the compiler may run");
    }
    if (edit->reach == TK_REACH_LINES &&
        (is_import(replacement->before) || is_import(replacement->after)) && !function)
        g_array_remove_index(finder->edits, finder->edits->len - 1);
}

GArray *tk_edits_find(const TkLanguage *language, const char *before, const char *after,
                      GHashTable *code_lines) {
    if (!language || !language->tokens)
        return tk_edits_by_sections(language, before, after, code_lines);
    const TkTokenSyntax *syntax = language->tokens;
    g_autoptr(GArray) old_tokens = tk_tokens_read(before, syntax);
    g_autoptr(GArray) new_tokens = tk_tokens_read(after, syntax);
    if (!old_tokens || !new_tokens)
        return NULL;
    g_autoptr(TkNode) old_file = tk_outline(old_tokens, syntax);
    g_autoptr(TkNode) new_file = tk_outline(new_tokens, syntax);
    gboolean is_closed = syntax->shares_no_data && syntax->shares_no_data(old_file) &&
                         syntax->shares_no_data(new_file);
    Finder finder = {
        syntax,        old_file, new_file, code_lines, is_closed ? TK_REACH_FILE : TK_REACH_ALL,
        tk_edits_new()};
    g_autoptr(GArray) replacements = tk_align(old_file, new_file);
    for (guint index = 0; index < replacements->len; index++) {
        finder.replacement = &g_array_index(replacements, TkReplacement, index);
        add_edit(&finder);
    }
    return finder.edits;
}
