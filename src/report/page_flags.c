/* The redundant tests at each stop of the slider. A test's keeper may itself go at a later stop, so
 * each stop has its own search's result, and a flag is listed once for the stops that share it. */
#include "report/page_parts.h"

#include "advise/caveats.h"

#include <math.h>

typedef struct {
    TkFlag flag;
    guint first_stop;
    guint last_stop;
    guint stops_away; /* from the one that the page opens at */
    double seconds;
} Span;

/* TkRedundancyRule rows. `start` is where the request's own threshold is. */
static GArray *list_stops(double threshold, guint *start) {
    static const double usual[] = {0, 0.5, 1, 2, 3, 4, 6, 8, 12, 16, 24, 32};
    GArray *rules = g_array_new(FALSE, FALSE, sizeof(TkRedundancyRule));
    *start = 0;
    for (gsize index = 0; index < G_N_ELEMENTS(usual); index++) {
        if (usual[index] != threshold)
            g_array_append_vals(rules, &(TkRedundancyRule){usual[index], G_MAXUINT}, 1);
        *start += usual[index] < threshold;
    }
    return g_array_insert_vals(rules, *start, &(TkRedundancyRule){threshold, G_MAXUINT}, 1);
}

static int compare_spans(gconstpointer first, gconstpointer second) {
    const Span *left = first;
    const Span *right = second;
    if (left->stops_away != right->stops_away)
        return left->stops_away < right->stops_away ? -1 : 1;
    return (left->seconds < right->seconds) - (left->seconds > right->seconds);
}

static GArray *find_spans(const TkSuite *suite, const GPtrArray *results, guint start) {
    GArray *spans = g_array_new(FALSE, FALSE, sizeof(Span));
    g_autofree guint *latest = g_new0(guint, tk_suite_size(suite)); /* 1 + its position */
    for (guint stop = 0; stop < results->len; stop++) {
        const GArray *flags = results->pdata[stop];
        for (guint index = 0; index < flags->len; index++) {
            TkFlag flag = g_array_index(flags, TkFlag, index);
            if (!latest[flag.test] ||
                g_array_index(spans, Span, latest[flag.test] - 1).flag.keeper != flag.keeper) {
                double seconds = tk_test_latest_run(tk_suite_test(suite, flag.test))->seconds;
                Span fresh = {flag, stop, stop, G_MAXUINT, fmax(seconds, 0)};
                latest[flag.test] = g_array_append_val(spans, fresh)->len;
            }
            Span *span = &g_array_index(spans, Span, latest[flag.test] - 1);
            span->last_stop = stop;
            span->stops_away = MIN(span->stops_away, MAX(stop, start) - MIN(stop, start));
        }
    }
    g_array_sort(spans, compare_spans);
    return spans;
}

static json_t *describe_span(const TkPage *page, const Span *span) {
    const TkSuite *suite = page->request->judged;
    TkFlag flag = span->flag;
    double cost = tk_containment_excess(page->elements, flag.test, flag.keeper).cost;
    return json_pack("[iifsii]", flag.test, flag.keeper, cost,
                     tk_redundancy_confidence(tk_suite_test(suite, flag.test),
                                              tk_suite_test(suite, flag.keeper), cost),
                     span->first_stop, span->last_stop);
}

static json_t *describe_stop(const TkSuite *suite, double threshold, const GArray *flags) {
    g_autoptr(GPtrArray) sentences = tk_caveats_of_flags(suite, flags, threshold > 0);
    json_t *caveats = json_array();
    for (guint index = 0; index < sentences->len; index++)
        json_array_append_new(caveats, tk_parcel_prose(sentences->pdata[index]));
    return json_pack("{sfso}", "threshold", threshold, "caveats", caveats);
}

/* Counted again from the profiles. Later stops only drop more, so the last speaks for all. */
static json_t *describe_coverage(const TkSuite *suite, const GArray *flags) {
    static const TkKind kinds[] = {TK_KIND_ARC, TK_KIND_BLOCK, TK_KIND_CALL};
    for (gsize index = 0; index < G_N_ELEMENTS(kinds); index++) {
        guint all = tk_redundancy_coverage(suite, NULL, kinds[index]);
        if (all > 0)
            return json_pack("{sssisi}", "kind", tk_kind_name(kinds[index]), "all", all, "kept",
                             tk_redundancy_coverage(suite, flags, kinds[index]));
    }
    return json_null();
}

GArray *tk_page_add_flags(const TkPage *page) {
    const TkSuite *suite = page->request->judged;
    guint start = 0;
    g_autoptr(GArray) rules = list_stops(
        tk_method_threshold(&page->request->methods[TK_METHOD_CONTAINMENT], suite), &start);
    g_autoptr(GPtrArray) results =
        tk_redundancy_find(suite, page->elements, page->request->keep,
                           &g_array_index(rules, TkRedundancyRule, 0), rules->len);
    json_t *stops = json_array();
    for (guint stop = 0; stop < rules->len; stop++)
        json_array_append_new(
            stops, describe_stop(suite, g_array_index(rules, TkRedundancyRule, stop).threshold,
                                 results->pdata[stop]));
    g_autoptr(GArray) spans = find_spans(suite, results, start);
    GArray *flags = g_array_new(FALSE, FALSE, sizeof(TkFlag));
    json_t *rows = json_array();
    for (guint index = 0; index < spans->len; index++) {
        const Span *span = &g_array_index(spans, Span, index);
        g_array_append_val(flags, span->flag);
        json_array_append_new(rows, describe_span(page, span));
    }
    json_object_update_new(page->summary,
                           json_pack("{sosisoso}", "stops", stops, "start", start, "flags", rows,
                                     "coverage",
                                     describe_coverage(suite, results->pdata[results->len - 1])));
    return flags;
}
