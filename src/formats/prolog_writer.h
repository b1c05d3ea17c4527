/* Writes standard Prolog, in ASCII so that it reads the same in any locale. */
#pragma once

#include "formats/prolog_reader.h"
#include "suite/facts.h"

void tk_prolog_append_atom(GString *output, const char *text);
void tk_prolog_append_term(GString *output, const TkPrologTerm *term);
/* NAME(ATOM, ...). The atoms end with NULL. */
void tk_prolog_append_fact(GString *output, const char *name, ...) G_GNUC_NULL_TERMINATED;

/* These two as lists. */
void tk_prolog_append_path(GString *output, const TkCall *call);
void tk_prolog_append_parameters(GString *output, const TkCall *call);

/* A fact with the nine arguments of invokes/9. */
void tk_prolog_append_call(GString *output, const char *name, const char *test, const TkCall *call);
void tk_prolog_append_exceptions(GString *output, const char *test, const TkFacts *facts);
void tk_prolog_append_marks(GString *output, const char *test, const TkFacts *facts);
/* endpoint/4, without repeats, for facts that have been annotated. */
void tk_prolog_append_endpoints(GString *output, const char *test, const TkFacts *facts);
