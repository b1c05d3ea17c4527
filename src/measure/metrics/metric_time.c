/* The difference in run time, relative to the sum. An unknown time counts as 0. */
#include "measure/metrics/metric.h"

#include <math.h>

static double seconds_of(const TkSuite *suite, guint test) {
    return fmax(tk_test_latest_run(tk_suite_test(suite, test))->seconds, 0);
}

static gpointer prepare(const TkSuite *suite) {
    for (guint test = 0; test < tk_suite_size(suite); test++) {
        if (!isnan(tk_test_latest_run(tk_suite_test(suite, test))->seconds))
            return (gpointer)suite;
    }
    return NULL;
}

static void measure(gconstpointer suite, TkTests rows, TkTests others, double *distances) {
    for (guint position = 0; position < others.count; position++) {
        double theirs = seconds_of(suite, others.tests[position]);
        for (gsize row = 0; row < rows.count; row++) {
            double own = seconds_of(suite, rows.tests[row]);
            distances[row * others.count + position] = tk_ratio(fabs(own - theirs), own + theirs);
        }
    }
}

const TkMetric tk_metric_time = {"time", "how long they take", 0, prepare, measure, NULL};
