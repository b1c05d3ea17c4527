/* How the number of blocks in a slice differs over time. Both tests are stretched to one length,
 * and |a - b| / (a + b) is averaged over it. A test without slices has width 0 throughout. */
#include "measure/metrics/metric.h"

#include <math.h>

static gpointer prepare(const TkSuite *suite) {
    return tk_suite_has_slices(suite) ? (gpointer)suite : NULL;
}

static guint64 slice_count(const GPtrArray *slices) {
    return slices ? slices->len : 1;
}

static double width_at(const GPtrArray *slices, guint64 index) {
    return slices ? (double)tk_feature_set_size(slices->pdata[index]) : 0;
}

/* Time runs to the product of the slice counts, so that every boundary is a whole number. */
static double distance(const GPtrArray *left, const GPtrArray *right) {
    guint64 left_length = slice_count(right);
    guint64 right_length = slice_count(left);
    guint64 left_index = 0;
    guint64 right_index = 0;
    double sum = 0;
    for (guint64 now = 0; now < left_length * right_length;) {
        guint64 left_end = (left_index + 1) * left_length;
        guint64 right_end = (right_index + 1) * right_length;
        guint64 end = MIN(left_end, right_end);
        double left_width = width_at(left, left_index);
        double right_width = width_at(right, right_index);
        sum += (double)(end - now) *
               tk_ratio(fabs(left_width - right_width), left_width + right_width);
        left_index += end == left_end;
        right_index += end == right_end;
        now = end;
    }
    return sum / (double)(left_length * right_length);
}

static void measure(gconstpointer suite, TkTests rows, TkTests others, double *distances) {
    for (guint position = 0; position < others.count; position++) {
        const GPtrArray *theirs = tk_suite_test(suite, others.tests[position])->profile.slices;
        for (gsize row = 0; row < rows.count; row++)
            distances[row * others.count + position] =
                distance(tk_suite_test(suite, rows.tests[row])->profile.slices, theirs);
    }
}

const TkMetric tk_metric_temporal_width = {
    "temporal-width", "how much code they run in each slice of time", 1, prepare, measure, NULL};
