#include "advise/novelty.h"

#include "advise/eligibility.h"
#include "advise/gains.h"
#include "advise/queue.h"
#include "advise/versions.h"
#include "util/stage.h"

#include <math.h>

typedef struct {
    const TkSuite *suite;
    const TkElements *elements;
    const TkVersions *versions;
    const guint32 *takers;
} Judge;

static void weigh(const Judge *judge, TkNovelty *row) {
    const TkSites *sites = judge->suite->sites;
    guint64 weights[2] = {0};
    guint count = 0;
    const guint32 *held = tk_elements_of(judge->elements, row->test, &count);
    for (guint index = 0; index < count; index++) {
        guint32 element = held[index];
        if (judge->takers[element] > 0)
            continue;
        const TkFunction *function =
            tk_sites_get(sites, tk_containment_site(judge->elements, sites, element))->function;
        gboolean is_unmatched = function && tk_versions_match(judge->versions, function).has_other;
        weights[is_unmatched] += tk_elements_weight(judge->elements, element);
        if (is_unmatched)
            continue;
        gboolean is_arc = tk_elements_family(judge->elements, element) == TK_FAMILY_ARCS;
        if (row->example == TK_NO_ELEMENT || (is_arc && row->new_arcs == 0))
            row->example = element;
        row->new_arcs += is_arc;
    }
    row->novelty = (double)weights[FALSE] / TK_COST_UNIT;
    row->unmatched = (double)weights[TRUE] / TK_COST_UNIT;
}

static TkNeighbour nearest_within(const TkKeepers *keepers, guint test, guint32 limit) {
    TkShortlist list = {test, limit};
    tk_keepers_shortlist(keepers, &list, 1);
    return list.length > 0 ? (TkNeighbour){list.keepers[TK_TIE_CLOSEST][0], list.costs[0]}
                           : (TkNeighbour){TK_NO_TEST, 0};
}

/* A search takes the longer the further it looks, so each starts near. */
static void find_nearest_existing(const TkShrunk *shrunk, const guint *ranks,
                                  const gboolean *is_existing, GArray *rows) {
    TkKeepers *keepers = tk_keepers_new(shrunk, ranks, is_existing);
#pragma omp parallel for schedule(dynamic) if (tk_elements_want_threads(shrunk->elements))
    for (guint index = 0; index < rows->len; index++) {
        TkNovelty *row = &g_array_index(rows, TkNovelty, index);
        guint32 total = shrunk->totals[row->test];
        for (guint32 limit = 0; row->nearest.test == TK_NO_TEST && limit < total;) {
            limit = MIN(4 * (guint64)(limit + TK_COST_UNIT), total);
            row->nearest = nearest_within(keepers, row->test, limit);
        }
    }
    tk_keepers_free(keepers);
}

/* Among the earlier rows, which is what is left as they are dropped from the last one on. */
static void find_nearest_new(const TkShrunk *shrunk, const guint *ranks, const gboolean *is_taken,
                             GArray *rows) {
    TkKeepers *keepers = tk_keepers_new(shrunk, ranks, is_taken);
    for (guint index = rows->len; index-- > 0;) {
        TkNovelty *row = &g_array_index(rows, TkNovelty, index);
        if (is_taken[row->test])
            tk_keepers_drop(keepers, row->test);
        guint32 to_beat =
            row->nearest.test == TK_NO_TEST ? shrunk->totals[row->test] + 1 : row->nearest.cost;
        if (shrunk->totals[row->test] > 0 && to_beat > 0)
            row->nearest_new = nearest_within(keepers, row->test, to_beat - 1);
    }
    tk_keepers_free(keepers);
}

static TkNovelty judge_test(const Judge *judge, guint test, gboolean is_rejected) {
    TkNovelty row = {
        test, !is_rejected && tk_eligibility(tk_suite_test(judge->suite, test)) == TK_ELIGIBLE,
        .example = TK_NO_ELEMENT};
    row.nearest.test = row.nearest_new.test = TK_NO_TEST;
    weigh(judge, &row);
    return row;
}

GArray *tk_novelty_find(const TkSuite *suite, const TkElements *elements, const gboolean *is_new,
                        const gboolean *is_rejected) {
    TK_STAGE("weighing the new tests");
    guint count = tk_suite_size(suite);
    g_autofree guint32 *weights = g_new(guint32, tk_elements_count(elements) + 1);
    for (guint32 element = 0; element < tk_elements_count(elements); element++)
        weights[element] = tk_elements_weight(elements, element);
    g_autoptr(TkOverlap) overlap = tk_overlap_new(elements);
    g_autoptr(TkGains) gains = tk_gains_new(overlap, weights, TK_FADE_AT_ONCE);
    g_autofree guint *ranks = tk_preference_ranks(suite);
    g_autoptr(TkQueue) queue = tk_queue_new(tk_gains_of_tests(gains), NULL, ranks);
    g_autofree gboolean *is_existing = g_new(gboolean, count);
    for (guint test = 0; test < count; test++) {
        is_existing[test] =
            !is_new[test] && tk_eligibility(tk_suite_test(suite, test)) == TK_ELIGIBLE;
        if (is_existing[test])
            tk_gains_take(gains, test);
        if (is_new[test])
            tk_queue_add(queue, test);
    }

    g_autoptr(TkVersions) versions = tk_versions_new(suite, is_existing);
    g_autofree gboolean *is_taken = g_new0(gboolean, count);
    Judge judge = {suite, elements, versions, tk_gains_takers(gains)};
    GArray *rows = g_array_new(FALSE, FALSE, sizeof(TkNovelty));
    for (guint test = 0; tk_queue_take(queue, &test);) {
        TkNovelty row = judge_test(&judge, test, is_rejected[test]);
        g_array_append_val(rows, row);
        is_taken[test] = row.is_judged;
        if (row.is_judged)
            tk_gains_take(gains, test);
    }
    find_nearest_existing(overlap->shrunk, ranks, is_existing, rows);
    find_nearest_new(overlap->shrunk, ranks, is_taken, rows);
    return rows;
}

TkNoveltyVerdict tk_novelty_verdict(const TkNovelty *row, double least) {
    least = isnan(least) ? 1.0 / TK_COST_UNIT : least;
    if (!row->is_judged)
        return TK_NOVELTY_UNJUDGED;
    if (row->novelty >= least)
        return TK_NOVELTY_ADDS;
    return row->novelty + row->unmatched >= least ? TK_NOVELTY_UNSURE : TK_NOVELTY_REPEATS;
}
