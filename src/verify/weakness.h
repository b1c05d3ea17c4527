/* Which tests check nothing. docs/novelty.md states the rule. */
#pragma once

#include "verify/verifier.h"

typedef enum {
    TK_WEAKNESS_NONE,      /* or none that can be known */
    TK_WEAKNESS_SUSPECTED, /* its source asserts nothing, and results on mutants are missing */
    TK_WEAKNESS_RUNS_NO_CODE,
    TK_WEAKNESS_ASSERTS_NOTHING,
} TkWeakness;

static inline gboolean tk_checks_nothing(TkWeakness weakness) {
    return weakness >= TK_WEAKNESS_RUNS_NO_CODE;
}

/* One for each of `tests` (guint), which the caller frees. It runs those that are suspected, as far
 * as the verifier may, until a check of theirs fails. */
TkWeakness *tk_weaknesses_find(TkVerifier *verifier, const GArray *tests, GError **error);

/* Such as "it runs no application code"; NULL for TK_WEAKNESS_NONE. */
const char *tk_weakness_reason(TkWeakness weakness);
/* Each TkMutant that a test reaches and is known to pass, as tk_mutants_sort_by_rarity() has it. */
GPtrArray *tk_mutants_passed(TkVerifier *verifier, guint number, const guint32 *runners);
