#include "measure/distance.h"

#include "util/stage.h"
#include "util/strings.h"

#include <string.h>

static void clear_term(gpointer data) {
    TkTerm *term = data;
    if (term->metric->release)
        term->metric->release(term->prepared);
}

TkDistance *tk_distance_new(const TkSuite *suite) {
    TkDistance *distance = g_new(TkDistance, 1);
    *distance =
        (TkDistance){suite, g_array_new(FALSE, FALSE, sizeof(TkTerm)), g_string_new(NULL), 0};
    g_array_set_clear_func(distance->terms, clear_term);
    return distance;
}

void tk_distance_free(TkDistance *distance) {
    g_array_unref(distance->terms);
    g_string_free(distance->left_out, TRUE);
    g_free(distance);
}

void tk_distance_add(TkDistance *distance, const TkMetric *metric, double weight) {
    TK_STAGE("preparing the metrics");
    TkTerm term = {metric, weight, metric->prepare(distance->suite)};
    if (!term.prepared) {
        tk_list_append(distance->left_out, "%s", metric->name);
        return;
    }
    g_array_append_val(distance->terms, term);
    distance->total_weight += weight;
    distance->weighs_by_pair |= metric->has_data != NULL;
}

static double weight_of_pair(const TkDistance *distance, guint first, guint second) {
    double weight = 0;
    for (guint index = 0; index < distance->terms->len; index++) {
        const TkTerm *term = &g_array_index(distance->terms, TkTerm, index);
        if (!term->metric->has_data || term->metric->has_data(term->prepared, first) ||
            term->metric->has_data(term->prepared, second))
            weight += term->weight;
    }
    return weight;
}

void tk_distance_tile(const TkDistance *distance, TkTests rows, TkTests others, double *combined,
                      double *of_terms) {
    gsize pairs = (gsize)rows.count * others.count;
    if (pairs == 0)
        return;
    const TkTerm *terms = (const void *)distance->terms->data;
    if (distance->terms->len == 1 && distance->total_weight > 0) {
        terms[0].metric->measure(terms[0].prepared, rows, others, combined);
        if (of_terms)
            memcpy(of_terms, combined, pairs * sizeof *combined);
        return;
    }
    g_autofree double *spare = of_terms ? NULL : g_new(double, pairs);
    memset(combined, 0, pairs * sizeof *combined);
    for (guint index = 0; index < distance->terms->len; index++) {
        double *tile = of_terms ? of_terms + index * pairs : spare;
        terms[index].metric->measure(terms[index].prepared, rows, others, tile);
        for (gsize pair = 0; pair < pairs; pair++)
            combined[pair] += terms[index].weight * tile[pair];
    }
    for (gsize pair = 0; pair < pairs; pair++)
        combined[pair] =
            tk_ratio(combined[pair], distance->weighs_by_pair
                                         ? weight_of_pair(distance, rows.tests[pair / others.count],
                                                          others.tests[pair % others.count])
                                         : distance->total_weight);
}
