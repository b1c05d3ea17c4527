/* Whether a text of test code asserts anything. It goes by the words that frameworks use, and so
 * misses a helper with another name. Only mutants can show that a test checks nothing. */
#pragma once

#include "source/language.h"

typedef enum {
    TK_ASSERTS_NOTHING,
    TK_ASSERTS_CONSTANTS, /* and no more, as in `assert True` */
    TK_ASSERTS_SOMETHING,
} TkAsserting;

/* `own_names` is the set of the application's functions, whose calls are no assertions. */
TkAsserting tk_text_asserting(const char *text, const TkLanguage *language, GHashTable *own_names);
