/* Runs one method on one suite with many different weights, measuring the suite only once. */
#pragma once

#include "advise/method.h"

/* Clustering holds every metric's distance for every pair. */
enum {
    TK_TRIAL_CLUSTER_LIMIT = 5000
};

typedef struct {
    double threshold;
    GArray *flags; /* of TkFlag */
} TkCut;

typedef struct TkTrials TkTrials;

/* `usual` has the default weights. `suite` and `keep` (as for tk_redundancy_find()) must outlive
 * it. */
TkTrials *tk_trials_new(const TkSuite *suite, const TkMethod *usual, const char *const *keep,
                        GError **error);
void tk_trials_free(TkTrials *trials);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TkTrials, tk_trials_free)

/* A weight is not free if the suite has no data for it, if it is off by default, or if it sets the
 * scale for the others. */
gboolean tk_trials_is_free(const TkTrials *trials, guint weight);
/* TkCut rows: for the default threshold, and then for a ladder from tight to loose. None if the
 * weights measure nothing. */
GArray *tk_trials_run(TkTrials *trials, const double *weights);
