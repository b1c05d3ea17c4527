#include "measure/relation.h"

#include "measure/metrics/jaccard.h"

struct TkRelations {
    const TkJaccard *blocks;
    const TkJaccard *arcs; /* or NULL */
    TkJaccard *own_blocks;
    TkJaccard *own_arcs;
};

typedef struct {
    guint32 only_first;
    guint32 only_second;
    guint32 shared;
} Sizes;

/* Calls and endpoints stand in for the blocks of a test that has no code. */
static TkJaccard *blocks_or_calls(const TkSuite *suite) {
    TkElements *elements = tk_elements_new(tk_suite_size(suite));
    tk_elements_add_kind(elements, suite, TK_KIND_BLOCK, 0, 1);
    for (TkKind kind = TK_KIND_CALL; kind <= TK_KIND_ENDPOINT; kind++) {
        g_auto(TkFamily) family = tk_family_start(elements, 0, 1);
        for (guint test = 0; test < tk_suite_size(suite); test++) {
            const TkProfile *profile = &tk_suite_test(suite, test)->profile;
            const TkFeatureSet *set = tk_profile_has_code(profile) ? NULL : profile->sets[kind];
            for (gsize index = 0; index < tk_feature_set_size(set); index++)
                tk_family_add(&family, test, set->features[index]);
        }
    }
    return tk_jaccard_new(elements);
}

static const TkJaccard *sets_of(const TkDistance *distance, const TkMetric *metric) {
    for (guint index = 0; index < distance->terms->len; index++) {
        if (g_array_index(distance->terms, TkTerm, index).metric == metric)
            return g_array_index(distance->terms, TkTerm, index).prepared;
    }
    return NULL;
}

TkRelations *tk_relations_new(const TkDistance *distance) {
    const TkSuite *suite = distance->suite;
    TkRelations *relations = g_new(TkRelations, 1);
    *relations =
        (TkRelations){sets_of(distance, &tk_metric_block), sets_of(distance, &tk_metric_arc)};
    if (!relations->blocks || tk_suite_has_kind(suite, TK_KIND_CALL) ||
        tk_suite_has_kind(suite, TK_KIND_ENDPOINT))
        relations->blocks = relations->own_blocks = blocks_or_calls(suite);
    if (!relations->arcs)
        relations->arcs = relations->own_arcs = tk_jaccard_of_kind(suite, TK_KIND_ARC);
    return relations;
}

void tk_relations_free(TkRelations *relations) {
    g_clear_pointer(&relations->own_blocks, tk_jaccard_free);
    g_clear_pointer(&relations->own_arcs, tk_jaccard_free);
    g_free(relations);
}

static Sizes *sizes_in_row(const TkJaccard *sets, guint test, TkTests others) {
    Sizes *sizes = g_new0(Sizes, others.count);
    if (!sets)
        return sizes;
    g_autofree guint32 *shared = g_new(guint32, others.count);
    tk_tile(sets->overlap->index, (TkTests){&test, 1}, others, shared);
    for (guint index = 0; index < others.count; index++)
        sizes[index] = (Sizes){tk_overlap_total(sets->overlap, test) - shared[index],
                               tk_overlap_total(sets->overlap, others.tests[index]) - shared[index],
                               shared[index]};
    return sizes;
}

static const char *name_relation(Sizes blocks, Sizes arcs) {
    gboolean both_have_arcs = arcs.shared > 0 || (arcs.only_first > 0 && arcs.only_second > 0);
    if (!both_have_arcs && blocks.only_first + blocks.only_second + blocks.shared > 0)
        arcs = (Sizes){0};
    /* A function of one block has no arc, so blocks have a say even where there are arcs. */
    gboolean first_has_more = arcs.only_first + blocks.only_first > 0;
    gboolean second_has_more = arcs.only_second + blocks.only_second > 0;
    if (!first_has_more && !second_has_more)
        return "equal";
    if ((both_have_arcs ? arcs.shared : blocks.shared) == 0)
        return "disjoint";
    if (first_has_more && second_has_more)
        return "overlap";
    return first_has_more ? "superset" : "subset";
}

const char **tk_relations_row(const TkRelations *relations, guint test, TkTests others) {
    g_autofree Sizes *blocks = sizes_in_row(relations->blocks, test, others);
    g_autofree Sizes *arcs = sizes_in_row(relations->arcs, test, others);
    const char **names = g_new(const char *, others.count);
    for (guint index = 0; index < others.count; index++)
        names[index] = name_relation(blocks[index], arcs[index]);
    return names;
}
