#include "measure/search/overlap.h"

TkOverlap *tk_overlap_new(const TkElements *elements) {
    TkOverlap *overlap = g_new(TkOverlap, 1);
    overlap->shrunk = tk_shrunk_new(elements);
    overlap->index = tk_index_new(overlap->shrunk, NULL);
    return overlap;
}

void tk_overlap_free(TkOverlap *overlap) {
    tk_index_free(overlap->index);
    tk_shrunk_free(overlap->shrunk);
    g_free(overlap);
}
