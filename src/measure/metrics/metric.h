/* SPIRiT's metrics, and two on Hyperion's facts. Each is a distance in [0, 1], with 0/0 taken as 0;
 * docs/distances.md defines them. A new one is a file metric_NAME.c and a row in the table of
 * metrics.c. */
#pragma once

#include "measure/tests.h"
#include "suite/suite.h"

typedef struct {
    const char *name;
    const char *meaning; /* what it compares */
    double default_weight;
    /* NULL if the suite has no data for it. The suite must outlive the result. */
    gpointer (*prepare)(const TkSuite *suite);
    /* Gives `distances` a row for each of `rows`, and in it an entry for each of `others`, which
     * ascend. No entry depends on what else is asked for. Safe on several threads. */
    void (*measure)(gconstpointer prepared, TkTests rows, TkTests others, double *distances);
    GDestroyNotify release; /* or NULL */
    /* For data that many tests lack. Two tests that both do are not alike by that, so the metric is
     * left out of their combined distance. It may be NULL. */
    gboolean (*has_data)(gconstpointer prepared, guint test);
} TkMetric;

extern const TkMetric tk_metric_block;
extern const TkMetric tk_metric_arc;
extern const TkMetric tk_metric_control;
extern const TkMetric tk_metric_temporal;
extern const TkMetric tk_metric_temporal_width;
extern const TkMetric tk_metric_def_use;
extern const TkMetric tk_metric_data;
extern const TkMetric tk_metric_time;
extern const TkMetric tk_metric_calls;
extern const TkMetric tk_metric_endpoints;

/* Ends with NULL. */
extern const TkMetric *const tk_metrics[];

const TkMetric *tk_metric_find(const char *name, GError **error);

static inline double tk_ratio(double part, double whole) {
    return whole > 0 ? part / whole : 0;
}
