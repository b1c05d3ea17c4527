/* What new tests add to a suite. docs/novelty.md states the rules. */
#pragma once

#include "advise/keepers.h"
#include "measure/containment.h"

#define TK_NO_ELEMENT G_MAXUINT32

typedef struct {
    guint test;
    gboolean is_judged; /* it is eligible, and so covers the later ones */
    /* Of the features that no existing test has, and no better new one. */
    double novelty;
    double unmatched; /* kept apart, as an existing test ran another version of their function */
    guint new_arcs;
    guint32 example; /* an element that counts towards its novelty; or TK_NO_ELEMENT */
    /* Their tests are TK_NO_TEST where there is none. */
    TkNeighbour nearest;     /* of the existing tests */
    TkNeighbour nearest_new; /* of the better new ones, if that is nearer */
} TkNovelty;

/* A TkNovelty row for each new test, best first. `elements` are containment's. A test that
 * `is_rejected` is not judged. */
GArray *tk_novelty_find(const TkSuite *suite, const TkElements *elements, const gboolean *is_new,
                        const gboolean *is_rejected);

/* The nearer of its two neighbours; or TK_NO_TEST. */
static inline guint tk_novelty_rival(const TkNovelty *row) {
    return row->nearest_new.test != TK_NO_TEST ? row->nearest_new.test : row->nearest.test;
}

typedef enum {
    TK_NOVELTY_CHECKS_NOTHING,
    TK_NOVELTY_REPEATS,
    TK_NOVELTY_UNSURE,
    TK_NOVELTY_UNJUDGED,
    TK_NOVELTY_ADDS,
    TK_NOVELTY_VERDICT_COUNT,
} TkNoveltyVerdict;

static inline gboolean tk_novelty_fails(TkNoveltyVerdict verdict) {
    return verdict <= TK_NOVELTY_REPEATS;
}

/* By its weights alone. `least` is what a test must add; NAN for anything at all. */
TkNoveltyVerdict tk_novelty_verdict(const TkNovelty *row, double least);
