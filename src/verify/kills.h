/* Which tests kill which mutants, apart from any verdict. */
#pragma once

#include "verify/verifier.h"

/* Runs each test that `tests` (of guint) has on all its mutants, as far as the verifier may. */
gboolean tk_kills_complete(TkVerifier *verifier, const GArray *tests, GError **error);

typedef gboolean (*TkMutantFilter)(const TkMutant *mutant, gconstpointer data);
/* Runs tests on the mutants that a filter takes, until each has a killer or no test is left. */
gboolean tk_kills_seek(TkVerifier *verifier, TkMutantFilter filter, gconstpointer data,
                       GError **error);

typedef struct {
    const TkMutant *mutant;
    TkMutantStatus status; /* in the whole suite; untried if no test kills it, and one yet might */
    guint reached_by;
    GArray *killers; /* of guint */
} TkMutantRow;

/* A TkMutantRow for each mutant of the functions that the tests run, by file and line. */
GArray *tk_kills_by_mutant(TkVerifier *verifier);
/* Each TkMutant that a test kills and another is known not to, by file and line. */
GPtrArray *tk_kills_alone(TkVerifier *verifier, guint test, guint other);
