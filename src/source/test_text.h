/* What the stored source of a test tells. */
#pragma once

#include "source/tokens.h"
#include "suite/suite.h"

/* The lines of its definition, which the caller frees; NULL if the sites lack that text. */
char *tk_test_text(const TkSites *sites, const TkTest *test);

/* A literal, or such a word as `true` and `None`. */
gboolean tk_token_is_constant(const TkToken *token);

/* The name or the title, among the tokens of a test; or NULL. */
const TkToken *tk_test_title(const GArray *tokens);

/* Whether two texts of a language differ only in layout, comments, the test's name or title, and
 * the names of variables. */
gboolean tk_texts_are_alike(const char *first, const char *second, const TkLanguage *language);
