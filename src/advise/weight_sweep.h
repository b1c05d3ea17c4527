/* Runs one method on one suite with many different weights, measuring the suite only once. */
#pragma once

#include "advise/method.h"

/* Clustering holds every metric's distance for every pair. */
enum {
    TK_SWEEP_CLUSTER_LIMIT = 5000
};

typedef struct {
    double threshold;
    GArray *flags; /* of TkFlag */
} TkCut;

typedef struct TkWeightSweep TkWeightSweep;

/* `usual` has the default weights. `suite` and `keep` (as for tk_redundancy_find()) must outlive
 * it. */
TkWeightSweep *tk_weight_sweep_new(const TkSuite *suite, const TkMethod *usual,
                                   const char *const *keep, GError **error);
void tk_weight_sweep_free(TkWeightSweep *sweep);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TkWeightSweep, tk_weight_sweep_free)

/* A weight is not free if the suite has no data for it, if it is off by default, or if it sets the
 * scale for the others. */
gboolean tk_weight_sweep_is_free(const TkWeightSweep *sweep, guint weight);
/* TkCut rows: for the default threshold, and then for a ladder from tight to loose. None if the
 * weights measure nothing. */
GArray *tk_weight_sweep_run(TkWeightSweep *sweep, const double *weights);
