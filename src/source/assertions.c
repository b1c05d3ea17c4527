#include "source/assertions.h"

#include "source/test_text.h"
#include "util/patterns.h"

#define COMPARISONS "(?i)assert|^expect$|^(expect|check|require)(_|$)|^BOOST_(TEST|CHECK|REQUIRE)"
#define OTHER_CHECKS                                                                               \
    "(?i:expect|verify|check|require|should|raises|throws|warns|snapshot|fail|fatal)|"             \
    "^(Errorf?|panic|abort|unreachable|deprecated_call|then|exit|ok)$|^mu_"

static gboolean matches(const char *pattern, const TkToken *word) {
    g_autofree char *text = tk_token_text(word);
    return tk_matches(pattern, text, G_REGEX_RAW);
}

static gboolean is_check(const TkToken *token, GHashTable *own_names) {
    if (token->kind != TK_TOKEN_WORD || tk_token_is(token, "assert raise throw should_panic"))
        return token->kind == TK_TOKEN_WORD;
    g_autofree char *text = tk_token_text(token);
    return tk_token_is(token + 1, "( ! . <") && !g_hash_table_contains(own_names, text) &&
           (matches(COMPARISONS, token) || matches(OTHER_CHECKS, token));
}

/* The rest of its statement, with all that is chained to it. */
static TkSpan operands_of(const TkToken *word) {
    TkSpan span = {word + 1, word + 1};
    while (span.end->kind != TK_TOKEN_END && !tk_token_is(span.end, "; ) ] }") &&
           (span.end->line == span.end[-1].last_line || tk_token_is(span.end, ".")))
        span.end = tk_token_skip(span.end);
    return span;
}

/* A check that just fails, as `assert False` and `t.Fatal("no")` do, has its condition elsewhere.
 */
static gboolean compares_constants(const TkToken *word) {
    if (!matches(COMPARISONS, word) || matches("(?i)fail|rais|throw|call", word))
        return FALSE;
    TkSpan operands = operands_of(word);
    guint constants = 0;
    gboolean has_falsehood = FALSE;
    for (const TkToken *token = operands.first; token < operands.end; token++) {
        if (token->kind == TK_TOKEN_WORD && !tk_token_is_constant(token) &&
            !tk_token_is(token - 1, ".") && !tk_token_is(token, "is not"))
            return FALSE;
        has_falsehood |= constants == 0 && tk_token_is(token, "False false FALSE 0");
        constants += tk_token_is_constant(token);
    }
    return constants > 0 && !has_falsehood && !tk_tokens_match(operands.first, "( !");
}

TkAsserting tk_text_asserting(const char *text, const TkLanguage *language, GHashTable *own_names) {
    g_autoptr(GArray) tokens = tk_tokens_of(text, language);
    if (!tokens)
        return TK_ASSERTS_SOMETHING;
    TkAsserting asserting = TK_ASSERTS_NOTHING;
    const TkToken *title = tk_test_title(tokens);
    for (const TkToken *token = &g_array_index(tokens, TkToken, 0); token->kind != TK_TOKEN_END;
         token++) {
        if (token == title || !is_check(token, own_names))
            continue;
        if (!compares_constants(token))
            return TK_ASSERTS_SOMETHING;
        asserting = TK_ASSERTS_CONSTANTS;
        token = operands_of(token).end - 1;
    }
    return asserting;
}
