/* Formulas as SMT-LIB, and the solver's values as constants. */
#pragma once

#include "explore/formula.h"

typedef struct {
    GString *text;        /* without check-sat */
    GString *question;    /* for the values of `variables` */
    GPtrArray *variables; /* of TkFormula */
} TkQuery;

/* A modest query wants small numbers, and short text in ASCII. Equal problems give equal text. */
TkQuery tk_query_write(const GPtrArray *conditions, gboolean is_modest);
void tk_query_clear(TkQuery *query);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TkQuery, tk_query_clear)

/* Maps each variable to a constant in `arena`; or NULL if that is no answer to the question. */
GHashTable *tk_query_read(const TkQuery *query, const char *answer, TkArena *arena);
