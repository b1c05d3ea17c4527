#include "source/test_text.h"

#include "util/strings.h"

char *tk_test_text(const TkSites *sites, const TkTest *test) {
    const TkDefinition *own = &test->definition;
    const TkSource *source =
        own->file ? g_hash_table_lookup(tk_sites_sources(sites), own->file) : NULL;
    if (!source || source->hash != own->source_hash || own->first_line == 0)
        return NULL;
    const char *start = source->text->str;
    const char *end = start;
    for (guint line = 1; *end && line <= MAX(own->first_line, own->last_line); line++) {
        /* Debug information starts a function at its brace, which may stand below its head. */
        if (line < own->first_line || (line == own->first_line && end[strspn(end, " \t")] != '{'))
            start = end;
        end += strcspn(end, "\n");
        end += *end == '\n';
    }
    return g_strndup(start, end - start);
}

gboolean tk_token_is_constant(const TkToken *token) {
    return token->kind == TK_TOKEN_LITERAL ||
           tk_token_is(token,
                       "true false True False TRUE FALSE None null NULL nullptr nil undefined");
}

static const TkToken *first_token(const GArray *tokens) {
    return &g_array_index(tokens, TkToken, 0);
}

/* A name that the text itself gives to something: it is assigned, or a loop or `as` binds it. */
static GHashTable *find_variables(const GArray *tokens) {
    GHashTable *names = g_hash_table_new(NULL, NULL);
    for (const TkToken *token = first_token(tokens) + 1; token[-1].kind != TK_TOKEN_END; token++) {
        if (token->kind != TK_TOKEN_WORD || tk_token_is(token - 1, ". -> ::"))
            continue;
        const TkToken *next = token + 1;
        while (tk_tokens_match(next, ", WORD"))
            next += 2;
        gboolean is_keyword_argument = tk_token_is(token - 1, "( ,") && next == token + 1 &&
                                       next->text == token->text + token->length;
        if (tk_token_is(token - 1, "for as let mut const var") || tk_tokens_match(next, ": =") ||
            (tk_token_is(next, "=") && !is_keyword_argument))
            g_hash_table_add(names, TK_AS_KEY(token->hash));
    }
    return names;
}

/* It stands before the first bracket that is no annotation's or, where a call or a macro makes the
 * test, within that. */
const TkToken *tk_test_title(const GArray *tokens) {
    gboolean is_annotation = FALSE;
    const TkToken *first = first_token(tokens);
    for (const TkToken *token = first; token->kind != TK_TOKEN_END; token = tk_token_skip(token)) {
        if (token == first || token[-1].last_line < token->line ||
            (token->kind == TK_TOKEN_WORD && !tk_token_is(token - 1, ". @")))
            is_annotation = FALSE;
        is_annotation |= tk_token_is(token, "@");
        if (is_annotation || token == first || !tk_token_is(token, "("))
            continue;
        if (token[1].kind == TK_TOKEN_LITERAL)
            return token + 1;
        return token - 1 == first ? token + token->span - 1 : token - 1;
    }
    return NULL;
}

/* Returns whether that agrees with what `pairs` has so far. */
static gboolean pair_up(GHashTable *pairs, const TkToken *from, const TkToken *to) {
    gpointer earlier = g_hash_table_lookup(pairs, TK_AS_KEY(from->hash));
    g_hash_table_insert(pairs, TK_AS_KEY(from->hash), TK_AS_KEY(to->hash));
    return !earlier || earlier == TK_AS_KEY(to->hash);
}

gboolean tk_texts_are_alike(const char *first, const char *second, const TkLanguage *language) {
    g_autoptr(GArray) lefts = tk_tokens_of(first, language);
    g_autoptr(GArray) rights = tk_tokens_of(second, language);
    if (!lefts || !rights || lefts->len != rights->len)
        return FALSE;
    g_autoptr(GHashTable) left_names = find_variables(lefts);
    g_autoptr(GHashTable) right_names = find_variables(rights);
    g_autoptr(GHashTable) forth = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) back = g_hash_table_new(NULL, NULL);
    const TkToken *title = tk_test_title(lefts);
    /* A plain TEST's suite is a part of its name. */
    const TkToken *suite = tk_tokens_match(first_token(lefts), "TEST ( WORD ,") ? title - 2 : NULL;
    for (guint index = 0; index < lefts->len; index++) {
        const TkToken *left = first_token(lefts) + index;
        const TkToken *right = first_token(rights) + index;
        gboolean are_variables = g_hash_table_contains(left_names, TK_AS_KEY(left->hash)) &&
                                 g_hash_table_contains(right_names, TK_AS_KEY(right->hash)) &&
                                 index > 0 && !tk_token_is(left - 1, ". -> ::");
        if (are_variables ? !pair_up(forth, left, right) || !pair_up(back, right, left)
                          : left->hash != right->hash && left != title && left != suite)
            return FALSE;
    }
    return TRUE;
}
