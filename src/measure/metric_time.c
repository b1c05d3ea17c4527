/* The difference in run time, relative to the sum. An unknown time counts as 0. */
#include "measure/metric.h"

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

static void measure(gconstpointer suite, guint test, TkOthers others, double *distances) {
    double own = seconds_of(suite, test);
    for (guint position = 0; position < others.count; position++) {
        guint other = others.tests[position];
        distances[other] =
            tk_ratio(fabs(own - seconds_of(suite, other)), own + seconds_of(suite, other));
    }
}

const TkMetric tk_metric_time = {"time", "how long they take", 0, prepare, measure, NULL};
