#include "advise/novelty.h"

#include "advise/gains.h"
#include "advise/queue.h"
#include "advise/standing.h"
#include "advise/versions.h"

typedef struct {
    const TkSuite *suite;
    const TkElements *elements;
    const TkOverlap *overlap;
    const TkVersions *versions;
    const guint *ranks;
    const gboolean *is_existing; /* and sound */
    const gboolean *is_taken;    /* of the new tests */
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

static TkNeighbour find_nearest(const Judge *judge, guint test, const guint32 *shared,
                                const gboolean *is_candidate) {
    TkNeighbour best = {.test = TK_NO_TEST};
    for (guint other = 0; other < tk_suite_size(judge->suite); other++) {
        TkNeighbour neighbour = {.test = other,
                                 .cost = tk_overlap_total(judge->overlap, test) - shared[other]};
        if (is_candidate[other] &&
            (best.test == TK_NO_TEST ||
             tk_is_nearer(judge->overlap->shrunk, judge->ranks, neighbour, best)))
            best = neighbour;
    }
    return best;
}

static TkNovelty judge_test(const Judge *judge, guint test) {
    TkNovelty row = {test, tk_standing(tk_suite_test(judge->suite, test)) == TK_STANDING_SOUND,
                     .example = TK_NO_ELEMENT};
    weigh(judge, &row);
    g_autofree guint32 *shared = g_new(guint32, tk_suite_size(judge->suite));
    tk_overlap_row(judge->overlap, test, shared);
    row.nearest = find_nearest(judge, test, shared, judge->is_existing);
    row.nearest_new = find_nearest(judge, test, shared, judge->is_taken);
    if (row.nearest.test != TK_NO_TEST && row.nearest_new.cost >= row.nearest.cost)
        row.nearest_new.test = TK_NO_TEST;
    if (tk_overlap_total(judge->overlap, test) == 0)
        row.nearest.test = row.nearest_new.test = TK_NO_TEST;
    return row;
}

GArray *tk_novelty_find(const TkSuite *suite, const TkElements *elements, const gboolean *is_new) {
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
            !is_new[test] && tk_standing(tk_suite_test(suite, test)) == TK_STANDING_SOUND;
        if (is_existing[test])
            tk_gains_take(gains, test);
        if (is_new[test])
            tk_queue_add(queue, test);
    }

    g_autoptr(TkVersions) versions = tk_versions_new(suite, is_existing);
    g_autofree gboolean *is_taken = g_new0(gboolean, count);
    Judge judge = {suite, elements,    overlap,  versions,
                   ranks, is_existing, is_taken, tk_gains_takers(gains)};
    GArray *rows = g_array_new(FALSE, FALSE, sizeof(TkNovelty));
    for (guint test = 0; tk_queue_take(queue, &test);) {
        TkNovelty row = judge_test(&judge, test);
        g_array_append_val(rows, row);
        is_taken[test] = row.is_judged;
        if (row.is_judged)
            tk_gains_take(gains, test);
    }
    return rows;
}
