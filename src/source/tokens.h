/* The tokens of a source text, without comments and layout. */
#pragma once

#include "source/language.h"
#include "util/hash.h"

typedef enum {
    TK_TOKEN_END,
    TK_TOKEN_WORD,
    TK_TOKEN_LITERAL,
    TK_TOKEN_SIGN,
    TK_TOKEN_DIRECTIVE, /* all of one preprocessor line */
} TkTokenKind;

typedef struct TkToken {
    TkTokenKind kind;
    const char *text;
    guint length;
    guint line;
    guint last_line;
    guint64 hash; /* equal for tokens that a compiler cannot tell apart */
    guint span;   /* of an opening bracket: how many tokens on its partner is. Else 0 */
} TkToken;

/* TkToken rows that point into `text`, and end in TK_TOKEN_END. Returns NULL if the brackets do not
 * pair up, or if a compiler would number the lines otherwise. */
GArray *tk_tokens_read(const char *text, const TkTokenSyntax *syntax);
/* The same for any language, also one that is otherwise read as lines. */
GArray *tk_tokens_of(const char *text, const TkLanguage *language);
/* The first that starts on that line or later, which may be TK_TOKEN_END. */
const TkToken *tk_tokens_at_line(const GArray *tokens, guint line);

/* `choices` are split by spaces. */
gboolean tk_token_is(const TkToken *token, const char *choices);
/* Whether a run such as "import|use WORD (" starts here. WORD and LITERAL stand for any. */
gboolean tk_tokens_match(const TkToken *token, const char *pattern);

/* The caller frees it. */
static inline char *tk_token_text(const TkToken *token) {
    return g_strndup(token->text, token->length);
}

/* The same without its quotes, if it has any. */
static inline char *tk_token_unquoted(const TkToken *token) {
    gsize quotes = token->length >= 2 && (*token->text == '"' || *token->text == '`');
    return g_strndup(token->text + quotes, token->length - 2 * quotes);
}

typedef struct {
    const TkToken *first;
    const TkToken *end;
} TkSpan;

/* Of TkSpan: what stands between the commas within a bracket. */
GArray *tk_tokens_split(const TkToken *bracket);
/* The first of `choices` outside any brackets; or NULL. */
const TkToken *tk_span_find(TkSpan span, const char *choices);

static inline TkSpan tk_span_at(const GArray *spans, guint index) {
    return g_array_index(spans, TkSpan, index);
}

/* What a bracket holds. */
static inline TkSpan tk_span_within(const TkToken *bracket) {
    return (TkSpan){bracket + 1, bracket + bracket->span};
}

static inline gboolean tk_span_holds(TkSpan span, const TkToken *token) {
    return span.first <= token && token < span.end;
}

typedef enum {
    TK_INCLUDES_NOTHING,
    TK_INCLUDES_LIBRARY, /* <name.h> */
    TK_INCLUDES_HEADER,  /* "name.h" */
    TK_INCLUDES_CODE,    /* anything else */
} TkInclusion;

TkInclusion tk_token_inclusion(const TkToken *token);

/* The next token, after all that a bracket holds. */
static inline const TkToken *tk_token_skip(const TkToken *token) {
    return token + token->span + 1;
}

guint64 tk_tokens_hash(const TkToken *first, const TkToken *end);

static inline gboolean tk_is_word_character(char character) {
    return g_ascii_isalnum(character) || character == '_' || character == '$' ||
           (guchar)character >= 0x80;
}
