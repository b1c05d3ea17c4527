/* The tokens of a language of C's family, without comments and layout. */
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

/* `choices` are split by spaces. */
gboolean tk_token_is(const TkToken *token, const char *choices);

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
