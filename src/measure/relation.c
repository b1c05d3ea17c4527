#include "measure/relation.h"

typedef struct {
    gsize only_first;
    gsize only_second;
    gsize shared;
} Tally;

static void tally_kind(Tally *tally, const TkFeatureSet *first, const TkFeatureSet *second) {
    gsize shared = 0;
    for (gsize index = 0; index < tk_feature_set_size(first); index++)
        shared += tk_feature_set_count(second, first->features[index]) > 0;
    tally->shared += shared;
    tally->only_first += tk_feature_set_size(first) - shared;
    tally->only_second += tk_feature_set_size(second) - shared;
}

const char *tk_relation(const TkProfile *first, const TkProfile *second) {
    Tally arcs = {0};
    Tally blocks = {0};
    gboolean has_arcs = tk_feature_set_size(first->sets[TK_KIND_ARC]) > 0 &&
                        tk_feature_set_size(second->sets[TK_KIND_ARC]) > 0;
    if (has_arcs)
        tally_kind(&arcs, first->sets[TK_KIND_ARC], second->sets[TK_KIND_ARC]);
    tally_kind(&blocks, first->sets[TK_KIND_BLOCK], second->sets[TK_KIND_BLOCK]);

    if ((has_arcs ? arcs.shared : blocks.shared) == 0 &&
        arcs.only_first + arcs.only_second + blocks.only_first + blocks.only_second > 0)
        return "disjoint";
    /* A function of one block has no arc, so blocks have a say even then. */
    gboolean first_has_more = arcs.only_first + blocks.only_first > 0;
    gboolean second_has_more = arcs.only_second + blocks.only_second > 0;
    if (first_has_more)
        return second_has_more ? "overlap" : "superset";
    return second_has_more ? "subset" : "equal";
}
