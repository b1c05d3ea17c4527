/* Likeness is the weighted Jaccard similarity of containment's features, without those that every
 * test has: a large start-up would make all tests alike. */
#include "advise/likeness.h"

#include "advise/eligibility.h"

struct TkLookalikes {
    const TkOrderer *orderer;
    double least_likeness;
    guint32 universal_weight;
    TkLikeness *likenesses;
};

TkLookalikes *tk_lookalikes_new(const TkOrderer *orderer, double least_likeness) {
    guint count = tk_suite_size(orderer->suite);
    g_autofree gboolean *is_usable = g_new(gboolean, count);
    for (guint test = 0; test < count; test++)
        is_usable[test] = tk_has_usable_profile(tk_suite_test(orderer->suite, test));
    TkLookalikes *lookalikes = g_new(TkLookalikes, 1);
    *lookalikes = (TkLookalikes){orderer, least_likeness,
                                 tk_elements_universal_weight(orderer->elements, is_usable),
                                 g_new0(TkLikeness, count)};
    return lookalikes;
}

void tk_lookalikes_free(TkLookalikes *lookalikes) {
    g_free(lookalikes->likenesses);
    g_free(lookalikes);
}

void tk_lookalikes_add_failure(TkLookalikes *lookalikes, guint test) {
    const TkOrderer *orderer = lookalikes->orderer;
    if (!tk_has_usable_profile(tk_suite_test(orderer->suite, test)))
        return;
    g_autofree guint32 *shared = g_new(guint32, tk_suite_size(orderer->suite));
    tk_overlap_row(orderer->overlap, test, shared);
    for (guint other = 0; other < tk_suite_size(orderer->suite); other++) {
        if (orderer->is_always_run[other])
            continue;
        double likeness = tk_overlap_similarity(orderer->overlap, test, other, shared,
                                                lookalikes->universal_weight);
        if (likeness >= lookalikes->least_likeness &&
            likeness > lookalikes->likenesses[other].likeness)
            lookalikes->likenesses[other] = (TkLikeness){test, likeness};
    }
}

TkLikeness tk_lookalikes_find(const TkLookalikes *lookalikes, guint test) {
    return lookalikes->likenesses[test];
}
