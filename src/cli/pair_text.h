/* Two tests side by side, for people: the verdict and their source first, and then the beginning of
 * each list of differences. */
#pragma once

#include "measure/containment.h"
#include "verify/verifier.h"

typedef struct {
    guint number;
    const TkTest *test;
    const TkTest *other;
    TkExcess excess;
    GArray *differences;
    const char *relation;
    GPtrArray *kills; /* of TkMutant: those that only it kills */
} TkPairSide;

typedef struct {
    TkVerifier *verifier;
    const char *root;        /* of the checkout; or NULL */
    const TkPairSide *sides; /* two */
    double threshold;
    gboolean shows_all;
} TkPairText;

void tk_pair_print(const TkPairText *pair);
