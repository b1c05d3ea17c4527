/* Whether each new test adds something to a suite. docs/novelty.md states the rule. */
#pragma once

#include "advise/novelty.h"
#include "verify/verifier.h"

typedef struct {
    TkVerifier *verifier;
    const TkElements *elements; /* containment's */
    const gboolean *is_new;
    double least;          /* the novelty that new arcs need; NAN for any */
    gboolean uses_mutants; /* else profiles have to do */
    /* The suite's tests from this one on were borrowed from a base, and have only a profile. */
    guint first_borrowed;
    const TkSuite *base;
    gboolean can_record_borrowed;
    /* Both for each new test, and since the base. */
    const gboolean *runs_changed_code;
    const gboolean *is_renamed;
} TkGate;

typedef struct {
    TkNovelty novelty;
    TkNoveltyVerdict verdict;
    char *reason;
    gboolean is_copy;
    /* Of guint: the borrowed tests that could change the verdict, nearest first. */
    GArray *wanted;
} TkGateRow;

/* A TkGateRow for each new test, best first. It runs what the verifier may. */
GArray *tk_gate_judge(const TkGate *gate, GError **error);
