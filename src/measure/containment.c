#include "measure/containment.h"

#include "util/memory.h"
#include "util/stage.h"

#include <math.h>

const char *const tk_containment_family_names[TK_FAMILY_COUNT] = {"arcs", "counts", "near",
                                                                  "values", "def-use"};
const double tk_containment_default_weights[TK_FAMILY_COUNT] = {1, 0.25, 1, 0.25, 0.5};

/* No arc leads here, so a block can stand among the arcs as (block, NO_TARGET). Calls and
 * endpoints take the numbers just below. */
#define NO_TARGET G_MAXUINT32

/* For each site, whether some test ran it without taking an arc into or out of it. */
static gboolean *find_lone_blocks(const TkSuite *suite) {
    guint32 site_count = tk_sites_count(suite->sites);
    gboolean *is_lone = g_new0(gboolean, site_count + 1);
    g_autofree guint *last_toucher = g_new0(guint, site_count + 1);
    for (guint test = 0; test < tk_suite_size(suite); test++) {
        const TkFeatureSet *arcs = tk_suite_test(suite, test)->profile.sets[TK_KIND_ARC];
        const TkFeatureSet *blocks = tk_suite_test(suite, test)->profile.sets[TK_KIND_BLOCK];
        for (gsize index = 0; index < tk_feature_set_size(arcs); index++) {
            last_toucher[tk_feature_site(arcs->features[index])] = test + 1;
            last_toucher[tk_feature_detail(arcs->features[index])] = test + 1;
        }
        for (gsize index = 0; index < tk_feature_set_size(blocks); index++) {
            guint32 site = tk_feature_site(blocks->features[index]);
            is_lone[site] |= last_toucher[site] != test + 1;
        }
    }
    return is_lone;
}

/* Most elements are counts, so those are found without hashing: each arc starts a chain of them. */
typedef struct {
    TkElements *elements;
    TkFamily arcs;
    GArray *next_counts;     /* of guint32, for each element: the next in its chain, or 0 */
    guint32 *block_elements; /* for each site: 1 + the element of a lone block, or 0 */
    GArray *held;            /* of guint32: has room for the test in hand */
    guint held_count;
} ArcMaker;

static void add_arc(ArcMaker *maker, guint32 arc, guint64 count) {
    const guint longest_chain = 1 + 64;
    if (maker->held->len < maker->held_count + longest_chain)
        g_array_set_size(maker->held, 2 * (maker->held_count + longest_chain));
    if (maker->next_counts->len < maker->elements->keys->len + longest_chain)
        g_array_set_size(maker->next_counts, 2 * (maker->elements->keys->len + longest_chain));
    guint32 *held = &g_array_index(maker->held, guint32, 0);
    guint32 *next_counts = &g_array_index(maker->next_counts, guint32, 0);
    held[maker->held_count++] = arc;
    for (guint32 element = arc; count > 1; count >>= 1) {
        if (!next_counts[element])
            next_counts[element] =
                tk_elements_add(maker->elements, TK_FAMILY_COUNTS, 0, tk_feature(arc, 0));
        held[maker->held_count++] = element = next_counts[element];
    }
}

static void add_calls(ArcMaker *maker, const TkProfile *profile) {
    for (TkKind kind = TK_KIND_CALL; kind <= TK_KIND_ENDPOINT; kind++) {
        const TkFeatureSet *set = profile->sets[kind];
        for (gsize index = 0; index < tk_feature_set_size(set); index++) {
            TkFeature call = tk_feature(tk_feature_site(set->features[index]), NO_TARGET - kind);
            add_arc(maker, tk_family_element(&maker->arcs, call),
                    tk_feature_set_count_at(set, index));
        }
    }
}

static void add_code(ArcMaker *maker, const TkProfile *profile, const gboolean *is_lone) {
    const TkFeatureSet *set = profile->sets[TK_KIND_ARC];
    for (gsize index = 0; index < tk_feature_set_size(set); index++)
        add_arc(maker, tk_family_element(&maker->arcs, set->features[index]),
                tk_feature_set_count_at(set, index));
    set = profile->sets[TK_KIND_BLOCK];
    for (gsize index = 0; index < tk_feature_set_size(set); index++) {
        guint32 site = tk_feature_site(set->features[index]);
        if (is_lone[site] && !maker->block_elements[site])
            maker->block_elements[site] =
                1 + tk_family_element(&maker->arcs, tk_feature(site, NO_TARGET));
        if (is_lone[site])
            add_arc(maker, maker->block_elements[site] - 1, tk_feature_set_count_at(set, index));
    }
}

static void add_arcs_and_counts(TkElements *elements, const TkSuite *suite) {
    g_autofree gboolean *is_lone = find_lone_blocks(suite);
    g_autoptr(GArray) next_counts = g_array_new(FALSE, TRUE, sizeof(guint32));
    g_autofree guint32 *block_elements = g_new0(guint32, tk_sites_count(suite->sites) + 1);
    g_autoptr(GArray) held = g_array_new(FALSE, FALSE, sizeof(guint32));
    ArcMaker maker = {elements, tk_family_start(elements, TK_FAMILY_ARCS, 0), next_counts,
                      block_elements, held};
    for (guint test = 0; test < tk_suite_size(suite); test++) {
        const TkProfile *profile = &tk_suite_test(suite, test)->profile;
        maker.held_count = 0;
        if (tk_profile_has_code(profile))
            add_code(&maker, profile, is_lone);
        else
            add_calls(&maker, profile);
        tk_elements_give(elements, test, (const void *)held->data, maker.held_count);
    }
    tk_family_clear(&maker.arcs);
}

void tk_containment_reweigh(TkElements *elements, const double *weights) {
    guint16 units[TK_FAMILY_COUNT];
    for (TkContainmentFamily family = 0; family < TK_FAMILY_COUNT; family++)
        units[family] = (guint16)lround(weights[family] * TK_COST_UNIT);
    units[TK_FAMILY_ARCS] += units[TK_FAMILY_COUNTS];
    for (guint32 element = 0; element < tk_elements_count(elements); element++)
        g_array_index(elements->weights, guint16, element) =
            units[tk_elements_family(elements, element)];
}

TkElements *tk_containment_elements(const TkSuite *suite, const double *weights) {
    TK_STAGE("numbering the features");
    TkElements *elements = tk_elements_new(tk_suite_size(suite));
    add_arcs_and_counts(elements, suite);
    tk_elements_add_kind(elements, suite, TK_KIND_NEAR, TK_FAMILY_NEAR, 0);
    tk_elements_add_kind(elements, suite, TK_KIND_VALUE, TK_FAMILY_VALUES, 0);
    tk_elements_add_kind(elements, suite, TK_KIND_DEF_USE, TK_FAMILY_DEF_USE, 0);
    tk_containment_reweigh(elements, weights);
    return elements;
}

guint32 tk_containment_site(const TkElements *elements, const TkSites *sites, guint32 element) {
    TkFeature feature = g_array_index(elements->keys, guint64, element);
    if (tk_elements_family(elements, element) == TK_FAMILY_COUNTS)
        return tk_containment_site(elements, sites, tk_feature_site(feature));
    guint32 target = tk_feature_detail(feature);
    gboolean is_arc =
        tk_elements_family(elements, element) == TK_FAMILY_ARCS && target < tk_sites_count(sites);
    const TkSite *site = is_arc ? tk_sites_get(sites, target) : NULL;
    return site && (site->place_count > 0 || !site->function) ? target : tk_feature_site(feature);
}

static void mark(guint32 *marks, TkHolding holding, guint32 value) {
    for (guint index = 0; index < holding.count; index++)
        marks[holding.elements[index]] = value;
}

TkExcess tk_containment_excess(const TkElements *elements, guint test, guint keeper) {
    guint32 *keeper_has = tk_borrow_zeros(tk_elements_count(elements));
    mark(keeper_has, elements->of_test[keeper], TRUE);
    TkExcess excess = {0};
    guint64 weight = 0;
    guint count = 0;
    const guint32 *held = tk_elements_of(elements, test, &count);
    for (guint index = 0; index < count; index++) {
        if (keeper_has[held[index]])
            continue;
        excess.elements[tk_elements_family(elements, held[index])]++;
        weight += tk_elements_weight(elements, held[index]);
    }
    mark(keeper_has, elements->of_test[keeper], FALSE);
    excess.elements[TK_FAMILY_COUNTS] += excess.elements[TK_FAMILY_ARCS];
    excess.cost = (double)weight / TK_COST_UNIT;
    return excess;
}
