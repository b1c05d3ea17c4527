/* Runs SWI-Prolog over a suite's facts, with testkin.pl and the user's rules. */
#pragma once

#include "formats/prolog_reader.h"
#include "suite/suite.h"

#include <stdio.h>

typedef struct {
    const char *script;   /* the path of session.pl */
    const TkSuite *suite; /* annotated */
    GStrv rules;          /* paths, or NULL */
    double timeout;       /* seconds; 0 for none */
    const char *task;     /* a term for perform/1 in session.pl */
    FILE *echo;           /* takes what the rules print */
} TkPrologRequest;

/* Is given the names of the columns first, and then each row, as the parts of a compound. */
typedef void (*TkAnswerVisitor)(const TkPrologTerm *answer, gpointer data);

/* Visits nothing unless the task has run to its end. */
gboolean tk_prolog_run(const TkPrologRequest *request, TkAnswerVisitor visit, gpointer data,
                       GError **error);
