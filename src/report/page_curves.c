/* How coverage grows with time, or without times with the number of tests, in two orders. */
#include "report/page_parts.h"

#include "advise/order.h"
#include "measure/metrics/metric.h"

#include <math.h>

/* A point is kept when either share has crossed another of this many steps. */
enum {
    STEPS = 400
};

/* Points of the tests run, their seconds, and the share covered. */
static json_t *trace_curve(const TkOrderer *orderer, const GArray *picks) {
    const TkElements *elements = orderer->elements;
    guint arc_count = 0;
    for (guint32 element = 0; element < tk_elements_count(elements); element++)
        arc_count += tk_elements_family(elements, element) == TK_FAMILY_ARCS;
    double all_seconds = 0;
    for (guint index = 0; orderer->seconds && index < picks->len; index++)
        all_seconds += orderer->seconds[index];

    json_t *points = json_pack("[[iii]]", 0, 0, 0);
    g_autofree gboolean *is_covered = g_new0(gboolean, tk_elements_count(elements) + 1);
    guint covered = 0;
    double seconds = 0;
    double last_steps = 0;
    for (guint index = 0; index < picks->len; index++) {
        guint test = tk_pick_at(picks, index)->test;
        guint count = 0;
        for (const guint32 *held = tk_elements_of(elements, test, &count); count > 0;
             count--, held++) {
            covered += !is_covered[*held] && tk_elements_family(elements, *held) == TK_FAMILY_ARCS;
            is_covered[*held] = TRUE;
        }
        seconds += orderer->seconds ? orderer->seconds[test] : 0;
        double spent = all_seconds > 0 ? seconds / all_seconds : (index + 1.0) / picks->len;
        double steps = floor(STEPS * spent) + floor(tk_ratio((double)STEPS * covered, arc_count));
        if (steps > last_steps || index + 1 == picks->len)
            json_array_append_new(
                points, json_pack("[iff]", index + 1, seconds, tk_ratio(covered, arc_count)));
        last_steps = steps;
    }
    return points;
}

static int compare_places(gconstpointer first, gconstpointer second, gpointer suite) {
    const TkPick *left = first;
    const TkPick *right = second;
    gint64 left_place = tk_suite_test(suite, left->test)->recording_order;
    gint64 right_place = tk_suite_test(suite, right->test)->recording_order;
    if (left_place != right_place)
        return left_place < right_place ? -1 : 1;
    return (left->test > right->test) - (left->test < right->test);
}

json_t *tk_page_trace_curves(const TkPageRequest *request) {
    g_autoptr(TkOrderer) orderer = tk_orderer_new(
        request->judged, request->methods[TK_METHOD_CONTAINMENT].weights, request->keep, NULL);
    g_autoptr(GArray) picks =
        tk_order(orderer, (TkOrderRule){NULL, orderer->seconds != NULL, INFINITY});
    json_t *suggested = trace_curve(orderer, picks);
    g_array_sort_with_data(picks, compare_places, (gpointer)request->judged);
    return json_pack("{sososi}", "suggested", suggested, "recorded", trace_curve(orderer, picks),
                     "untimed", orderer->untimed);
}
