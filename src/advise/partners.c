#include "advise/partners.h"

#include "measure/gather.h"
#include "measure/search/overlap.h"
#include "measure/search/prefix_filter.h"
#include "measure/search/scan.h"

#define NO_MEMBER G_MAXUINT

/* The best that any free member of a panel has. */
typedef struct {
    guint32 least_total;
    guint lowest_test; /* NO_MEMBER if none is free */
} Panel;

struct TkPartners {
    TkShrunk *shrunk;
    guint32 universal;
    GArray *members;
    TkIndex *index;
    guint *places;     /* for each test, among the members; NO_MEMBER unless it is free */
    gboolean *is_free; /* these two for each member */
    guint32 *totals;
    Panel *panels;
};

typedef struct {
    guint test;
    double similarity;
} Partner;

typedef struct {
    const TkPartners *partners;
    guint32 total;
    guint most;
    guint own_panel; /* which comes first */
    GArray *best;    /* of Partner, in order */
} Search;

static void survey_panel(TkPartners *partners, guint panel) {
    Panel best = {G_MAXUINT32, NO_MEMBER};
    guint end = MIN((panel + 1) * TK_PANEL_TESTS, partners->members->len);
    for (guint member = panel * TK_PANEL_TESTS; member < end; member++) {
        if (partners->is_free[member])
            best = (Panel){MIN(best.least_total, partners->totals[member]),
                           MIN(best.lowest_test, g_array_index(partners->members, guint, member))};
    }
    partners->panels[panel] = best;
}

TkPartners *tk_partners_new(const TkElements *elements, const gboolean *is_free) {
    guint count = elements->test_count;
    TkPartners *partners = g_new(TkPartners, 1);
    *partners = (TkPartners){tk_shrunk_new(elements),
                             tk_elements_universal_weight(elements, is_free),
                             g_array_new(FALSE, FALSE, sizeof(guint)),
                             .places = g_new0(guint, count + 1),
                             g_new0(gboolean, count + 1),
                             g_new0(guint32, count + 1),
                             g_new0(Panel, count / TK_PANEL_TESTS + 1)};
    for (guint test = 0; test < count; test++) {
        partners->places[test] = NO_MEMBER;
        g_array_append_vals(partners->members, &test, is_free[test]);
    }
    tk_gather(partners->shrunk, partners->members);
    for (guint member = 0; member < partners->members->len; member++) {
        guint test = g_array_index(partners->members, guint, member);
        partners->places[test] = member;
        partners->is_free[member] = TRUE;
        partners->totals[member] = partners->shrunk->totals[test];
    }
    partners->index = tk_index_new(partners->shrunk, partners->members);
    for (guint panel = 0; panel < tk_index_panel_count(partners->index); panel++)
        survey_panel(partners, panel);
    return partners;
}

void tk_partners_free(TkPartners *partners) {
    tk_index_free(partners->index);
    tk_shrunk_free(partners->shrunk);
    g_array_unref(partners->members);
    g_free(partners->places);
    g_free(partners->is_free);
    g_free(partners->totals);
    g_free(partners->panels);
    g_free(partners);
}

static double similarity_of(const Search *search, guint32 other_total, guint32 shared) {
    return tk_similarity_of_weights(search->total, other_total, shared,
                                    search->partners->universal);
}

static gboolean comes_before(Partner first, Partner second) {
    return first.similarity > second.similarity ||
           (first.similarity == second.similarity && first.test < second.test);
}

/* What a partner must come before. */
static Partner bar_of(const Search *search) {
    return search->best->len < search->most
               ? (Partner){NO_MEMBER, TK_LEAST_SIMILARITY}
               : g_array_index(search->best, Partner, search->most - 1);
}

/* Even a test that has nothing besides is below the bar, if it lacks more. */
static guint32 limit_of(const Search *search) {
    guint32 own = search->total - search->partners->universal;
    return MIN((guint32)((1 - bar_of(search).similarity) * own) + 1, own);
}

static gboolean wants_panel(G_GNUC_UNUSED guint row, guint number, guint32 least_lack,
                            gpointer data) {
    const Search *search = data;
    Panel panel = search->partners->panels[number];
    guint32 shared = search->total - least_lack;
    return number != search->own_panel && panel.lowest_test != NO_MEMBER &&
           comes_before((Partner){panel.lowest_test,
                                  similarity_of(search, MAX(panel.least_total, shared), shared)},
                        bar_of(search));
}

static void offer(const Search *search, guint member, guint32 shared) {
    const TkPartners *partners = search->partners;
    GArray *best = search->best;
    Partner partner = {g_array_index(partners->members, guint, member),
                       similarity_of(search, partners->totals[member], shared)};
    if (!comes_before(partner, bar_of(search)))
        return;
    guint position = best->len;
    while (position > 0 && comes_before(partner, g_array_index(best, Partner, position - 1)))
        position--;
    g_array_insert_val(best, position, partner);
    g_array_set_size(best, MIN(best->len, search->most));
}

static guint32 offer_panel(G_GNUC_UNUSED guint row, guint first, guint count, const guint32 *shared,
                           gpointer data) {
    const Search *search = data;
    guint32 least_shared = search->total - limit_of(search);
    for (guint place = 0; place < count; place++) {
        if (shared[place] >= least_shared && search->partners->is_free[first + place])
            offer(search, first + place, shared[place]);
    }
    return limit_of(search);
}

/* The best partners are mostly in the test's own panel, and leave few candidates elsewhere. */
static void find_best(Search *search, guint test) {
    const TkIndex *index = search->partners->index;
    TkTests row = {&test, 1};
    guint first = search->own_panel * TK_PANEL_TESTS;
    guint count = MIN(TK_PANEL_TESTS, index->size - first);
    guint32 own_shared[TK_PANEL_TESTS];
    tk_tile_run(index, row, first, count, own_shared);
    guint32 limit = offer_panel(0, first, count, own_shared, search);

    g_autoptr(GArray) candidates = g_array_new(FALSE, FALSE, sizeof(guint));
    TkPrefixQuery query = {test, limit, 0, search->partners->is_free, tk_scan_time(index, test)};
    if (!tk_prefix_filter(index, query, candidates)) {
        tk_scan(index, row, &limit, first, (TkScanVisitor){offer_panel, wants_panel, search});
        return;
    }
    tk_tests_sort(candidates);
    TkTests members = tk_tests_of(candidates);
    g_autofree guint32 *shared = g_new0(guint32, members.count + 1);
    tk_tile(index, row, members, shared);
    for (guint place = 0; place < members.count; place++) {
        if (members.tests[place] / TK_PANEL_TESTS != search->own_panel)
            offer(search, members.tests[place], shared[place]);
    }
}

static void take(TkPartners *partners, guint test, GArray *group) {
    guint member = partners->places[test];
    partners->places[test] = NO_MEMBER;
    partners->is_free[member] = FALSE;
    survey_panel(partners, member / TK_PANEL_TESTS);
    g_array_append_val(group, test);
}

GArray *tk_partners_take(TkPartners *partners, guint first, guint most) {
    GArray *group = g_array_new(FALSE, FALSE, sizeof(guint));
    guint place = partners->places[first];
    if (place == NO_MEMBER)
        return group;
    take(partners, first, group);
    g_autoptr(GArray) best = g_array_new(FALSE, FALSE, sizeof(Partner));
    find_best(&(Search){partners, partners->totals[place], most, place / TK_PANEL_TESTS, best},
              first);
    for (guint index = 0; index < best->len; index++)
        take(partners, g_array_index(best, Partner, index).test, group);
    return group;
}
