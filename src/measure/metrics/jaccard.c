#include "measure/metrics/jaccard.h"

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

void tk_jaccard_measure(gconstpointer jaccard, TkTests rows, TkTests others, double *distances) {
    const TkOverlap *overlap = ((const TkJaccard *)jaccard)->overlap;
    g_autofree guint32 *shared = g_new(guint32, (gsize)rows.count * others.count);
    g_autofree guint32 *sizes = g_new(guint32, others.count);
    tk_tile(overlap->index, rows, others, shared);
    for (guint position = 0; position < others.count; position++)
        sizes[position] = tk_overlap_total(overlap, others.tests[position]);
    for (gsize row = 0; others.count > 0 && row < rows.count; row++)
        tk_kernels()->jaccard(tk_overlap_total(overlap, rows.tests[row]), sizes,
                              shared + row * others.count, others.count,
                              distances + row * others.count);
}

gboolean tk_jaccard_has_data(gconstpointer jaccard, guint test) {
    return tk_overlap_total(((const TkJaccard *)jaccard)->overlap, test) > 0;
}
