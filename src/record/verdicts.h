/* The outcomes of single tests, as Unity, cmocka and Check print them. */
#pragma once

#include "suite/test.h"

typedef struct TkVerdicts TkVerdicts;

TkVerdicts *tk_verdicts_read(const GString *output);
void tk_verdicts_free(TkVerdicts *verdicts);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TkVerdicts, tk_verdicts_free)

/* The worst that the output says of a test; TK_OUTCOME_UNKNOWN if it says nothing. */
TkOutcome tk_verdicts_find(const TkVerdicts *verdicts, const char *name, const char **message);
