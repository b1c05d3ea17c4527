/* How good a list of redundant tests is, given which tests reveal which faults. */
#pragma once

#include "suite/faults.h"

typedef struct {
    guint false_positives; /* flagged tests that reveal a fault that their keeper does not */
    guint faults_lost;     /* faults that no kept test reveals */
} TkScore;

/* `flags` holds TkFlag rows. */
TkScore tk_score(const GArray *flags, const TkFaults *faults);
