/* Which programs and libraries give features under Valgrind. */
#pragma once

#include "source/scope.h"

/* How much of an unmodified program or library gives features. */
typedef enum {
    TK_BINARY_TAKEN,     /* but for the source files that the rules leave out */
    TK_BINARY_BY_SOURCE, /* only the source files that --include names */
    TK_BINARY_EXCLUDED,
    TK_BINARY_SYSTEM, /* a language's run-time library, or a shell */
} TkBinaryScope;

TkBinaryScope tk_binary_scope_of(const TkScope *scope, const char *path);
