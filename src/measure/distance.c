#include "measure/distance.h"

static void clear_term(gpointer data) {
    TkTerm *term = data;
    if (term->metric->release)
        term->metric->release(term->prepared);
}

TkDistance *tk_distance_new(const TkSuite *suite) {
    TkDistance *distance = g_new(TkDistance, 1);
    *distance = (TkDistance){suite, g_array_new(FALSE, FALSE, sizeof(TkTerm)), g_string_new(NULL),
                             0, g_new(guint, tk_suite_size(suite) + 1)};
    for (guint test = 0; test < tk_suite_size(suite); test++)
        distance->all[test] = test;
    g_array_set_clear_func(distance->terms, clear_term);
    return distance;
}

void tk_distance_free(TkDistance *distance) {
    g_array_unref(distance->terms);
    g_string_free(distance->left_out, TRUE);
    g_free(distance->all);
    g_free(distance);
}

void tk_distance_add(TkDistance *distance, const TkMetric *metric, double weight) {
    TkTerm term = {metric, weight, metric->prepare(distance->suite)};
    if (!term.prepared) {
        g_string_append_printf(distance->left_out, "%s%s", distance->left_out->len > 0 ? ", " : "",
                               metric->name);
        return;
    }
    g_array_append_val(distance->terms, term);
    distance->total_weight += weight;
}

double *tk_distance_rows(const TkDistance *distance, guint test, guint first) {
    return tk_distance_rows_among(
        distance, test, (TkOthers){distance->all + first, tk_suite_size(distance->suite) - first});
}

double *tk_distance_rows_among(const TkDistance *distance, guint test, TkOthers others) {
    gsize count = tk_suite_size(distance->suite);
    double *combined = g_new0(double, count *(1 + distance->terms->len));
    for (guint index = 0; index < distance->terms->len; index++) {
        const TkTerm *term = &g_array_index(distance->terms, TkTerm, index);
        double *row = combined + count * (1 + index);
        term->metric->measure(term->prepared, test, others, row);
        for (const guint *other = others.tests; other < others.tests + others.count; other++)
            combined[*other] += term->weight * row[*other];
    }
    for (const guint *other = others.tests; other < others.tests + others.count; other++)
        combined[*other] = tk_ratio(combined[*other], distance->total_weight);
    return combined;
}
