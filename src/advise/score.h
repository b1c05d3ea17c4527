/* How good a list of redundant tests is, given which tests reveal which faults. */
#pragma once

#include "advise/redundancy.h"
#include "suite/faults.h"

typedef struct {
    guint false_positives; /* flagged tests that reveal a fault that their keeper does not */
    guint faults_lost;     /* faults that no kept test reveals */
} TkScore;

gboolean tk_score_is_false_positive(TkFlag flag, const TkFaults *faults);
/* `flags` holds TkFlag rows. */
TkScore tk_score(const GArray *flags, const TkFaults *faults);
