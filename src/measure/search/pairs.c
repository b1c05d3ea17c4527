/* The Jaccard terms are cheap, and no term is negative. So a pair within the limit is close by at
 * least one of them, which the prefix filter can find, and they alone rule out most others before
 * the dear terms are measured. */
#include "measure/search/pairs.h"

#include "measure/kernels/kernels.h"
#include "measure/metrics/jaccard.h"
#include "measure/search/prefix_filter.h"
#include "measure/search/team.h"

/* Far more than rounding can add: a bound must never rule out a pair that the full sum admits. */
#define BOUND_SLACK 1e-9

typedef struct {
    const TkDistance *distance;
    TkTests tests;
    const gboolean *is_wanted;
    double most;
    TkDistance cheap;  /* borrows the Jaccard terms that have a weight */
    double most_cheap; /* their weighted mean cannot be more */
    TkNearPairsVisitor visit;
    gpointer data;
} Search;

typedef struct {
    guint test;
    GArray *others;
    GArray *distances;
} Row;

/* How a row starts in a piece's result. Its distances follow, and then its tests. */
typedef struct {
    guint test;
    guint count;
} Heading;

static gsize values_per_pair(const Search *search) {
    return 1 + search->distance->terms->len;
}

static GArray *rule_out(const Search *search, TkTests rows, TkTests others) {
    g_autofree double *bounds = g_new(double, (gsize)rows.count *others.count);
    tk_distance_tile(&search->cheap, rows, others, bounds, NULL);
    g_autofree gboolean *may_be_near = g_new0(gboolean, others.count);
    const TkKernels *kernels = tk_kernels();
    gsize pairs = (gsize)rows.count * others.count;
    for (gsize pair = 0; pair < pairs; pair++) {
        pair += kernels->first_within(search->most_cheap, bounds + pair, pairs - pair);
        if (pair < pairs)
            may_be_near[pair % others.count] = TRUE;
    }
    GArray *left = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint position = 0; position < others.count; position++) {
        if (may_be_near[position])
            g_array_append_val(left, others.tests[position]);
    }
    return left;
}

static void measure_tile(const Search *search, TkTests rows, TkTests others, Row *const *found) {
    guint term_count = search->distance->terms->len;
    g_autoptr(GArray) left = search->most_cheap < 1 && search->cheap.terms->len < term_count
                                 ? rule_out(search, rows, others)
                                 : NULL;
    others = left ? tk_tests_of(left) : others;
    gsize pairs = (gsize)rows.count * others.count;
    if (pairs == 0)
        return;
    g_autofree double *combined = g_new(double, pairs);
    g_autofree double *terms = term_count > 1 ? g_new(double, term_count *pairs) : NULL;
    tk_distance_tile(search->distance, rows, others, combined, terms);
    const TkKernels *kernels = tk_kernels();
    for (gsize row = 0; row < rows.count; row++) {
        const double *own = combined + row * others.count;
        for (guint position = 0; position < others.count; position++) {
            position +=
                kernels->first_within(search->most, own + position, others.count - position);
            if (position == others.count || others.tests[position] <= rows.tests[row])
                continue;
            g_array_append_val(found[row]->others, others.tests[position]);
            g_array_append_val(found[row]->distances, own[position]);
            for (gsize term = 0; term < term_count; term++)
                g_array_append_val(
                    found[row]->distances,
                    (terms ? terms : combined)[term * pairs + row * others.count + position]);
        }
    }
}

static void measure_all(const Search *search, TkTests rows, TkTests others, Row *const *found) {
    for (guint start = 0; start < others.count; start += TK_TILE_OTHERS)
        measure_tile(search, rows, tk_tests_slice(others, start, TK_TILE_OTHERS), found);
}

/* Within a Jaccard distance d, a test lacks at most the share d of another. */
static gboolean try_prefix_filter(const Search *search, Row *row) {
    if (search->most_cheap >= 1)
        return FALSE;
    g_autoptr(GArray) candidates = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint index = 0; index < search->cheap.terms->len; index++) {
        const TkJaccard *sets = g_array_index(search->cheap.terms, TkTerm, index).prepared;
        guint32 limit = (guint32)(search->most_cheap * tk_overlap_total(sets->overlap, row->test));
        const TkIndex *postings = sets->overlap->index;
        TkPrefixQuery query = {
            row->test, limit, row->test + 1, search->is_wanted,
            tk_tile_time_of_run(postings, row->test, postings->size - row->test)};
        if (!tk_prefix_filter(postings, query, candidates))
            return FALSE;
    }
    tk_tests_sort(candidates);
    measure_all(search, (TkTests){&row->test, 1}, tk_tests_of(candidates), &row);
    return TRUE;
}

/* Padded to a whole number of doubles. */
static gsize size_of_tests(guint count) {
    return ((gsize)count + count % 2) * sizeof(guint);
}

static void write_row(const Row *row, GString *result) {
    Heading heading = {row->test, row->others->len};
    if (heading.count == 0)
        return;
    g_string_append_len(result, (const char *)&heading, sizeof heading);
    g_string_append_len(result, row->distances->data,
                        (gssize)(row->distances->len * sizeof(double)));
    g_array_append_val(row->others, heading.test);
    g_string_append_len(result, row->others->data, (gssize)size_of_tests(heading.count));
}

static void search_rows(guint piece, GString *result, gpointer data) {
    const Search *search = data;
    TkTests tests = tk_tests_slice(search->tests, piece * TK_TILE_ROWS, TK_TILE_ROWS);
    Row rows[TK_TILE_ROWS];
    Row *dense_rows[TK_TILE_ROWS];
    guint dense_tests[TK_TILE_ROWS];
    guint dense_count = 0;
    for (guint index = 0; index < tests.count; index++) {
        rows[index] = (Row){tests.tests[index], g_array_new(FALSE, FALSE, sizeof(guint)),
                            g_array_new(FALSE, FALSE, sizeof(double))};
        if (try_prefix_filter(search, &rows[index]))
            continue;
        dense_rows[dense_count] = &rows[index];
        dense_tests[dense_count++] = tests.tests[index];
    }
    if (dense_count > 0)
        measure_all(search, (TkTests){dense_tests, dense_count},
                    tk_tests_from(search->tests, dense_tests[0] + 1), dense_rows);
    for (guint index = 0; index < tests.count; index++) {
        write_row(&rows[index], result);
        g_array_unref(rows[index].others);
        g_array_unref(rows[index].distances);
    }
}

static gboolean visit_rows(G_GNUC_UNUSED guint piece, const void *result, gsize size,
                           gpointer data) {
    const Search *search = data;
    for (const char *next = result; next < (const char *)result + size;) {
        const Heading *heading = (const void *)next;
        const double *distances = (const void *)(heading + 1);
        const guint *others = (const void *)(distances + heading->count * values_per_pair(search));
        if (!search->visit(&(TkNearPairs){heading->test, {others, heading->count}, distances},
                           search->data))
            return FALSE;
        next = (const char *)others + size_of_tests(heading->count);
    }
    return TRUE;
}

void tk_pairs_within(const TkDistance *distance, TkTests tests, double most,
                     TkNearPairsVisitor visit, gpointer data) {
    g_autofree gboolean *is_wanted = g_new0(gboolean, tk_suite_size(distance->suite) + 1);
    for (guint index = 0; index < tests.count; index++)
        is_wanted[tests.tests[index]] = TRUE;
    g_autoptr(GArray) cheap_terms = g_array_new(FALSE, FALSE, sizeof(TkTerm));
    Search search = {
        distance, tests, is_wanted, most + TK_ROUNDING_SLACK, {distance->suite, cheap_terms},
        1,        visit, data};
    for (guint index = 0; index < distance->terms->len; index++) {
        TkTerm term = g_array_index(distance->terms, TkTerm, index);
        if (term.weight == 0 || !tk_metric_is_jaccard(term.metric))
            continue;
        g_array_append_val(cheap_terms, term);
        search.cheap.total_weight += term.weight;
    }
    /* It is not weighed by pair, which could only raise a distance, and so stays a lower bound. */
    if (cheap_terms->len > 0)
        search.most_cheap =
            (most + BOUND_SLACK) * distance->total_weight / search.cheap.total_weight;
    tk_team_work((tests.count + TK_TILE_ROWS - 1) / TK_TILE_ROWS, search_rows, visit_rows, &search);
}
