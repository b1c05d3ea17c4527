#include "measure/jaccard.h"

TkJaccard *tk_jaccard_new(TkElements *elements) {
    TkJaccard *jaccard = g_new(TkJaccard, 1);
    *jaccard = (TkJaccard){elements, tk_overlap_new(elements)};
    return jaccard;
}

TkJaccard *tk_jaccard_of_kind(const TkSuite *suite, TkKind kind) {
    if (!tk_suite_has_kind(suite, kind))
        return NULL;
    TkElements *elements = tk_elements_new(tk_suite_size(suite));
    tk_elements_add_kind(elements, suite, kind, 0, 1);
    return tk_jaccard_new(elements);
}

void tk_jaccard_free(gpointer jaccard) {
    tk_overlap_free(((TkJaccard *)jaccard)->overlap);
    tk_elements_free(((TkJaccard *)jaccard)->elements);
    g_free(jaccard);
}

void tk_jaccard_measure(gconstpointer jaccard, guint test, TkOthers others, double *distances) {
    const TkOverlap *overlap = ((const TkJaccard *)jaccard)->overlap;
    guint count = ((const TkJaccard *)jaccard)->elements->of_test->len;
    g_autofree guint32 *shared = g_new(guint32, count);
    tk_overlap_row(overlap, test, shared);
    for (guint position = 0; position < others.count; position++) {
        guint other = others.tests[position];
        double either = (double)tk_overlap_total(overlap, test) + tk_overlap_total(overlap, other) -
                        shared[other];
        distances[other] = tk_ratio(either - shared[other], either);
    }
}
