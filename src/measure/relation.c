#include "measure/relation.h"

#include "measure/jaccard.h"

struct TkRelations {
    guint test_count;
    TkJaccard *blocks;
    TkJaccard *arcs; /* or NULL */
};

typedef struct {
    guint32 only_first;
    guint32 only_second;
    guint32 shared;
} Tally;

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

TkRelations *tk_relations_new(const TkSuite *suite) {
    TkRelations *relations = g_new(TkRelations, 1);
    *relations = (TkRelations){tk_suite_size(suite), blocks_or_calls(suite),
                               tk_jaccard_of_kind(suite, TK_KIND_ARC)};
    return relations;
}

void tk_relations_free(TkRelations *relations) {
    g_clear_pointer(&relations->blocks, tk_jaccard_free);
    g_clear_pointer(&relations->arcs, tk_jaccard_free);
    g_free(relations);
}

static Tally *tally_row(const TkJaccard *sets, guint test, guint count) {
    Tally *tallies = g_new0(Tally, count);
    if (!sets)
        return tallies;
    g_autofree guint32 *shared = g_new(guint32, count);
    tk_overlap_row(sets->overlap, test, shared);
    for (guint other = 0; other < count; other++)
        tallies[other] =
            (Tally){tk_overlap_total(sets->overlap, test) - shared[other],
                    tk_overlap_total(sets->overlap, other) - shared[other], shared[other]};
    return tallies;
}

static const char *name_relation(Tally blocks, Tally arcs) {
    gboolean both_have_arcs = arcs.shared > 0 || (arcs.only_first > 0 && arcs.only_second > 0);
    if (!both_have_arcs && blocks.only_first + blocks.only_second + blocks.shared > 0)
        arcs = (Tally){0};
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

const char **tk_relations_row(const TkRelations *relations, guint test) {
    g_autofree Tally *blocks = tally_row(relations->blocks, test, relations->test_count);
    g_autofree Tally *arcs = tally_row(relations->arcs, test, relations->test_count);
    const char **names = g_new(const char *, relations->test_count);
    for (guint other = 0; other < relations->test_count; other++)
        names[other] = name_relation(blocks[other], arcs[other]);
    return names;
}
