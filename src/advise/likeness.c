/* Likeness is the weighted Jaccard similarity of containment's features, without those that every
 * test has: a large start-up would make all tests alike. */
#include "advise/likeness.h"

#include "advise/standing.h"
#include "measure/overlap.h"

struct TkLookalikes {
    const TkOrderer *orderer;
    double least_likeness;
    TkOverlap *overlap; /* NULL until the first failure */
    guint32 universal_weight;
    TkLikeness *likenesses;
};

TkLookalikes *tk_lookalikes_new(const TkOrderer *orderer, double least_likeness) {
    TkLookalikes *lookalikes = g_new(TkLookalikes, 1);
    *lookalikes = (TkLookalikes){orderer, least_likeness,
                                 .likenesses = g_new0(TkLikeness, tk_suite_size(orderer->suite))};
    return lookalikes;
}

void tk_lookalikes_free(TkLookalikes *lookalikes) {
    g_clear_pointer(&lookalikes->overlap, tk_overlap_free);
    g_free(lookalikes->likenesses);
    g_free(lookalikes);
}

static void prepare(TkLookalikes *lookalikes) {
    const TkOrderer *orderer = lookalikes->orderer;
    g_autofree gboolean *is_usable = g_new(gboolean, tk_suite_size(orderer->suite));
    for (guint test = 0; test < tk_suite_size(orderer->suite); test++)
        is_usable[test] = tk_has_usable_profile(tk_suite_test(orderer->suite, test));
    lookalikes->universal_weight = tk_elements_universal_weight(orderer->elements, is_usable);
    lookalikes->overlap = tk_overlap_new(orderer->elements);
}

void tk_lookalikes_add_failure(TkLookalikes *lookalikes, guint test) {
    const TkOrderer *orderer = lookalikes->orderer;
    if (!tk_has_usable_profile(tk_suite_test(orderer->suite, test)))
        return;
    if (!lookalikes->overlap)
        prepare(lookalikes);
    g_autofree guint32 *shared = g_new(guint32, tk_suite_size(orderer->suite));
    tk_overlap_row(lookalikes->overlap, test, shared);
    for (guint other = 0; other < tk_suite_size(orderer->suite); other++) {
        if (orderer->is_always_run[other])
            continue;
        double likeness = tk_overlap_similarity(lookalikes->overlap, test, other, shared,
                                                lookalikes->universal_weight);
        if (likeness >= lookalikes->least_likeness &&
            likeness > lookalikes->likenesses[other].likeness)
            lookalikes->likenesses[other] = (TkLikeness){test, likeness};
    }
}

TkLikeness tk_lookalikes_find(const TkLookalikes *lookalikes, guint test) {
    return lookalikes->likenesses[test];
}
