/* The redundant tests at each stop of the slider. A test's keeper may itself go at a later stop, so
 * each stop has its own search's result, and a flag is listed once for the stops that share it. */
#include "report/page_parts.h"

#include "verify/reasons.h"

#include <math.h>

typedef struct {
    TkFinding finding;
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
        const GArray *findings = results->pdata[stop];
        for (guint index = 0; index < findings->len; index++) {
            TkFinding finding = g_array_index(findings, TkFinding, index);
            TkFlag flag = finding.flag;
            if (!latest[flag.test] ||
                g_array_index(spans, Span, latest[flag.test] - 1).finding.flag.keeper !=
                    flag.keeper) {
                double seconds = tk_test_latest_run(tk_suite_test(suite, flag.test))->seconds;
                Span fresh = {finding, stop, stop, G_MAXUINT, fmax(seconds, 0)};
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
    const TkFinding *finding = &span->finding;
    TkFlag flag = finding->flag;
    json_t *row = json_pack("[iifsii]", flag.test, flag.keeper,
                            tk_containment_excess(page->elements, flag.test, flag.keeper).cost,
                            tk_finding_confidence(page->request->judged, finding), span->first_stop,
                            span->last_stop);
    if (tk_is_verified(finding->verdict))
        json_array_append_new(row, json_pack("[sii]", tk_verdict_name(finding->verdict),
                                             finding->tried, finding->killed));
    return row;
}

static json_t *describe_stop(const TkSuite *suite, double threshold, const GArray *findings) {
    g_autoptr(GPtrArray) sentences = tk_caveats_of_findings(suite, findings, threshold > 0);
    json_t *caveats = json_array();
    for (guint index = 0; index < sentences->len; index++)
        json_array_append_new(caveats, tk_parcel_prose(sentences->pdata[index]));
    return json_pack("{sfso}", "threshold", threshold, "caveats", caveats);
}

/* Counted again from the profiles. Later stops only drop more, so the last speaks for all. */
static json_t *describe_coverage(const TkSuite *suite, const GArray *findings) {
    g_autoptr(GArray) flags = tk_findings_flags(findings, TK_VERDICT_COPY, TK_VERDICT_CANDIDATE);
    static const TkKind kinds[] = {TK_KIND_ARC, TK_KIND_BLOCK, TK_KIND_CALL};
    for (gsize index = 0; index < G_N_ELEMENTS(kinds); index++) {
        guint all = tk_redundancy_coverage(suite, NULL, kinds[index]);
        if (all > 0)
            return json_pack("{sssisi}", "kind", tk_kind_name(kinds[index]), "all", all, "kept",
                             tk_redundancy_coverage(suite, flags, kinds[index]));
    }
    return json_null();
}

/* These two return a GArray of listed TkFinding rows for each stop. */

static GPtrArray *search_candidates(const TkPage *page, const GArray *rules) {
    g_autoptr(GPtrArray) flags =
        tk_redundancy_find(page->request->judged, page->elements, page->request->keep, NULL,
                           &g_array_index(rules, TkRedundancyRule, 0), rules->len);
    GPtrArray *results = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (guint stop = 0; stop < flags->len; stop++)
        g_ptr_array_add(results, tk_findings_of_flags(flags->pdata[stop]));
    return results;
}

/* Nothing was checked beyond the request's threshold, so that is the last stop. */
static GPtrArray *sift_findings(const TkPage *page, GArray *rules, guint start) {
    const GArray *findings = page->request->findings;
    GPtrArray *results = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    g_array_set_size(rules, start + 1);
    for (guint stop = 0; stop <= start; stop++)
        g_ptr_array_add(results, g_array_new(FALSE, FALSE, sizeof(TkFinding)));
    for (guint index = 0; index < findings->len; index++) {
        const TkFinding *finding = &g_array_index(findings, TkFinding, index);
        if (!tk_is_listed(finding->verdict))
            continue;
        double cost =
            tk_containment_excess(page->elements, finding->flag.test, finding->flag.keeper).cost;
        for (guint stop = 0; stop <= start; stop++) {
            if (stop == start || cost <= g_array_index(rules, TkRedundancyRule, stop).threshold)
                g_array_append_vals(results->pdata[stop], finding, 1);
        }
    }
    return results;
}

GArray *tk_page_add_flags(const TkPage *page) {
    const TkSuite *suite = page->request->judged;
    guint start = 0;
    g_autoptr(GArray) rules = list_stops(
        tk_method_threshold(&page->request->methods[TK_METHOD_CONTAINMENT], suite), &start);
    g_autoptr(GPtrArray) results = page->request->findings ? sift_findings(page, rules, start)
                                                           : search_candidates(page, rules);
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
        g_array_append_val(flags, span->finding.flag);
        json_array_append_new(rows, describe_span(page, span));
    }
    json_object_update_new(page->summary,
                           json_pack("{sosisoso}", "stops", stops, "start", start, "flags", rows,
                                     "coverage",
                                     describe_coverage(suite, results->pdata[results->len - 1])));
    return flags;
}
