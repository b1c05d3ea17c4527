#include "verify/rivals.h"

#include "advise/keepers.h"
#include "verify/kills.h"
#include "verify/pair.h"

enum {
    WIDTH_GROWTH = 4
};

typedef struct {
    TkRivalry *row;
    GPtrArray *open;   /* of TkMutant: what it notices and no rival is known to, rarest first */
    GHashTable *asked; /* the rivals that have been queued for it */
    guint width;       /* how many rivals to ask next */
    gboolean is_over;
} Contest;

typedef struct {
    TkVerifier *verifier;
    const TkSuite *suite;
    const guint *ranks;
    const guint32 *runners;
    GHashTable *orders; /* for each rival's number, the set of the mutants to run it on */
} Search;

typedef struct {
    guint test;
    gsize distance;
} Neighbour;

static int compare_neighbours(gconstpointer first, gconstpointer second) {
    const Neighbour *left = first;
    const Neighbour *right = second;
    return left->distance != right->distance
               ? (left->distance < right->distance ? -1 : 1)
               : (left->test > right->test) - (left->test < right->test);
}

static gsize count_missing(const TkFeatureSet *set, const TkFeatureSet *other) {
    gsize missing = 0;
    for (gsize index = 0; index < tk_feature_set_size(set); index++)
        missing += tk_feature_set_count(other, set->features[index]) == 0;
    return missing;
}

/* What a rival lacks counts for much more than what it has besides. */
void tk_rivals_sort(const TkSuite *suite, guint test, GArray *rivals) {
    const TkProfile *own = &tk_suite_test(suite, test)->profile;
    g_autoptr(GArray) rows = g_array_sized_new(FALSE, FALSE, sizeof(Neighbour), rivals->len);
    for (guint index = 0; index < rivals->len; index++) {
        Neighbour row = {g_array_index(rivals, guint, index)};
        const TkProfile *other = &tk_suite_test(suite, row.test)->profile;
        gsize missing =
            count_missing(own->sets[TK_KIND_BLOCK], other->sets[TK_KIND_BLOCK]) +
            count_missing(own->sets[TK_KIND_VALUE_KIND], other->sets[TK_KIND_VALUE_KIND]);
        row.distance = (missing << 32U) + tk_feature_set_size(other->sets[TK_KIND_BLOCK]);
        g_array_append_val(rows, row);
    }
    g_array_sort(rows, compare_neighbours);
    for (guint index = 0; index < rivals->len; index++)
        g_array_index(rivals, guint, index) = g_array_index(rows, Neighbour, index).test;
}

static const TkTest *test_of(const Search *search, const Contest *contest) {
    return tk_suite_test(search->suite, contest->row->test);
}

static gboolean is_rival(const Search *search, const Contest *contest, guint other) {
    return search->ranks[other] < search->ranks[contest->row->test];
}

/* Kills come first, since only they show that the test adds something. */
static int compare_statuses(gconstpointer first, gconstpointer second, gpointer test) {
    return tk_is_kill(tk_test_status(test, *(const TkMutant *const *)second)) -
           tk_is_kill(tk_test_status(test, *(const TkMutant *const *)first));
}

static void open_contest(const Search *search, Contest *contest) {
    const TkTest *test = test_of(search, contest);
    g_autoptr(GPtrArray) mutants = tk_verifier_mutants(search->verifier, contest->row->test);
    contest->is_over = tk_test_problem(test) != NULL;
    for (guint index = 0; index < mutants->len; index++) {
        TkMutantStatus status = tk_test_status(test, mutants->pdata[index]);
        contest->is_over |= status == TK_MUTANT_UNTRIED;
        contest->row->kills += tk_is_kill(status);
        if (tk_is_noticed(status))
            g_ptr_array_add(contest->open, mutants->pdata[index]);
    }
    tk_mutants_sort_by_rarity(contest->open, search->runners);
    g_ptr_array_sort_with_data(contest->open, compare_statuses, (gpointer)test);
}

static void close_covered(const Search *search, Contest *contest) {
    const TkTest *test = test_of(search, contest);
    for (guint number = 0; number < tk_suite_size(search->suite); number++) {
        const TkTest *rival = tk_suite_test(search->suite, number);
        if (!rival->results || !is_rival(search, contest, number) ||
            !tk_verifier_can_judge(search->verifier, number))
            continue;
        for (guint index = contest->open->len; index-- > 0;) {
            TkMutantStatus own = tk_test_status(test, contest->open->pdata[index]);
            TkMutantStatus other = tk_test_status(rival, contest->open->pdata[index]);
            if (other == own || tk_mutant_status_covers(other, own))
                g_ptr_array_remove_index(contest->open, index);
        }
    }
}

static void order_runs(const Search *search, Contest *contest, guint rival) {
    GHashTable *mutants = g_hash_table_lookup(search->orders, GUINT_TO_POINTER(rival));
    if (!mutants)
        g_hash_table_insert(search->orders, GUINT_TO_POINTER(rival),
                            mutants = g_hash_table_new(NULL, NULL));
    for (guint index = 0; index < contest->open->len; index++)
        g_hash_table_add(mutants, contest->open->pdata[index]);
    g_hash_table_add(contest->asked, GUINT_TO_POINTER(rival));
}

/* Of guint: those that may yet notice a mutant. The others that have no result go to `absent`. A
 * rival that cannot be run on mutants at all is known to kill none. */
static GArray *list_hopes(const Search *search, const Contest *contest, const TkMutant *mutant,
                          GArray *absent) {
    GArray *hopes = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint number = 0; number < tk_suite_size(search->suite); number++) {
        const TkTest *rival = tk_suite_test(search->suite, number);
        if (!is_rival(search, contest, number) || !tk_mutant_is_reached(mutant, &rival->profile))
            continue;
        gboolean can_judge = tk_verifier_can_judge(search->verifier, number);
        if (can_judge && tk_test_status(rival, mutant) != TK_MUTANT_UNTRIED)
            continue;
        gboolean can_run = can_judge && !tk_test_problem(rival) &&
                           !g_hash_table_contains(contest->asked, GUINT_TO_POINTER(number));
        g_array_append_val(can_run ? hopes : absent, number);
    }
    return hopes;
}

/* A mutant that only absent rivals may kill settles nothing, so the next one has its turn. */
static void take_turn(const Search *search, Contest *contest) {
    TkRivalry *row = contest->row;
    const TkMutant *earlier = row->own;
    close_covered(search, contest);
    row->own = NULL;
    g_array_set_size(row->absent, 0);
    for (guint index = 0; index < contest->open->len; index++) {
        const TkMutant *mutant = contest->open->pdata[index];
        if (row->own && !tk_is_kill(tk_test_status(test_of(search, contest), mutant)))
            break;
        g_autoptr(GArray) absent = g_array_new(FALSE, FALSE, sizeof(guint));
        g_autoptr(GArray) hopes = list_hopes(search, contest, mutant, absent);
        if (!row->own || absent->len + hopes->len == 0) {
            row->own = mutant;
            g_array_append_vals(g_array_set_size(row->absent, 0), absent->data, absent->len);
        }
        if (hopes->len == 0 && absent->len == 0)
            break;
        if (hopes->len == 0)
            continue;
        contest->width = row->own == earlier ? MIN(contest->width * WIDTH_GROWTH, hopes->len) : 1;
        tk_rivals_sort(search->suite, row->test, hopes);
        for (guint turn = 0; turn < contest->width; turn++)
            order_runs(search, contest, g_array_index(hopes, guint, turn));
        return;
    }
    contest->is_over = TRUE;
    row->is_settled = row->absent->len == 0;
    tk_rivals_sort(search->suite, row->test, row->absent);
}

static gboolean run_orders(const Search *search, GError **error) {
    for (guint rival = 0; rival < tk_suite_size(search->suite); rival++) {
        GHashTable *wanted = g_hash_table_lookup(search->orders, GUINT_TO_POINTER(rival));
        if (!wanted)
            continue;
        g_autoptr(GPtrArray) mutants = tk_verifier_mutants(search->verifier, rival);
        for (guint index = mutants->len; index-- > 0;) {
            if (!g_hash_table_contains(wanted, mutants->pdata[index]))
                g_ptr_array_remove_index_fast(mutants, index);
        }
        tk_verifier_queue(search->verifier, rival, TK_NO_TEST, mutants);
    }
    g_hash_table_remove_all(search->orders);
    return tk_verifier_run(search->verifier, error);
}

static void clear_row(gpointer row) {
    g_array_unref(((TkRivalry *)row)->absent);
}

static void clear_contest(gpointer contest) {
    g_ptr_array_unref(((Contest *)contest)->open);
    g_hash_table_unref(((Contest *)contest)->asked);
}

GArray *tk_rivalries_settle(TkVerifier *verifier, const GArray *tests, const guint *ranks,
                            GError **error) {
    if (!tk_kills_complete(verifier, tests, error))
        return NULL;
    g_autofree guint32 *runners = tk_count_runners(tk_verifier_suite(verifier));
    g_autoptr(GHashTable) orders =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_hash_table_unref);
    Search search = {verifier, tk_verifier_suite(verifier), ranks, runners, orders};
    g_autoptr(GArray) rows = g_array_sized_new(FALSE, FALSE, sizeof(TkRivalry), tests->len);
    g_autoptr(GArray) contests = g_array_new(FALSE, FALSE, sizeof(Contest));
    g_array_set_clear_func(rows, clear_row);
    g_array_set_clear_func(contests, clear_contest);
    for (guint index = 0; index < tests->len; index++) {
        TkRivalry row = {g_array_index(tests, guint, index),
                         .absent = g_array_new(FALSE, FALSE, sizeof(guint))};
        g_array_append_val(rows, row);
        Contest contest = {&g_array_index(rows, TkRivalry, index), g_ptr_array_new(),
                           g_hash_table_new(NULL, NULL), 1};
        open_contest(&search, &contest);
        g_array_append_val(contests, contest);
    }
    for (gboolean goes_on = TRUE; goes_on;) {
        for (guint index = 0; index < contests->len; index++) {
            if (!g_array_index(contests, Contest, index).is_over)
                take_turn(&search, &g_array_index(contests, Contest, index));
        }
        goes_on = g_hash_table_size(orders) > 0 && !tk_verifier_is_out_of_time(verifier);
        if (!run_orders(&search, error))
            return NULL;
    }
    return tk_verifier_save(verifier, error) ? g_steal_pointer(&rows) : NULL;
}
