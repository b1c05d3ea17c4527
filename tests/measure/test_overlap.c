/* Overlaps, the index and the prefix filter against counting one element at a time. */
#include "measure/gather.h"
#include "measure/search/copies.h"
#include "measure/search/overlap.h"
#include "measure/search/prefix_filter.h"
#include "measure/search/scan.h"
#include "support/check.h"

#include <string.h>

enum {
    MOST_TESTS = 5 * TK_PANEL_TESTS + 100,
    KEYS = 200,
    FAMILIES = 3,
    SAMPLES = 12,
    SCANNED = 4,
};

static const guint sizes[] = {1, 2, 3, 17, 60, TK_PANEL_TESTS, TK_PANEL_TESTS + 1, MOST_TESTS};
static gboolean holds[MOST_TESTS][KEYS];

static guint8 weight_of(guint key) {
    return 5 * (1 + key % FAMILIES);
}

/* Keys run from the very rare to those that every test has. Many repeat the key before them, and
 * many tests are copies or near copies of an earlier one. */
static void draw_test(GRand *random, guint test, int run_length) {
    const gboolean *model =
        test > 0 && g_rand_boolean(random) ? holds[g_rand_int_range(random, 0, (int)test)] : NULL;
    double fidelity = g_rand_boolean(random) ? 1 : 0.9;
    for (guint key = 0; key < KEYS; key++) {
        double share = (double)key / (KEYS - 10);
        if (key % run_length > 0)
            holds[test][key] = holds[test][key - 1];
        else if (model && g_rand_double(random) < fidelity)
            holds[test][key] = model[key];
        else
            holds[test][key] = g_rand_double(random) < share * share * share * share;
    }
}

/* Element numbers are keys. */
static TkElements *draw_suite(GRand *random, guint test_count) {
    TkElements *elements = tk_elements_new(test_count);
    int run_length = g_rand_int_range(random, 1, 5);
    for (guint key = 0; key < KEYS; key++)
        tk_elements_add(elements, 0, weight_of(key), key);
    for (guint test = 0; test < test_count; test++) {
        draw_test(random, test, run_length);
        for (guint32 key = 0; key < KEYS; key++)
            tk_elements_give(elements, test, &key, holds[test][key]);
    }
    return elements;
}

static guint32 naive_overlap(guint test, guint other) {
    guint32 sum = 0;
    for (guint key = 0; key < KEYS; key++)
        sum += holds[test][key] && holds[other][key] ? weight_of(key) : 0;
    return sum;
}

typedef void (*Check)(const TkOverlap *overlap, guint test_count, GRand *random);

static void for_each_suite(Check check) {
    for (guint32 seed = 0; seed < 4 * G_N_ELEMENTS(sizes); seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        g_autoptr(TkElements) elements = draw_suite(random, sizes[seed % G_N_ELEMENTS(sizes)]);
        g_autoptr(TkOverlap) overlap = tk_overlap_new(elements);
        check(overlap, elements->test_count, random);
    }
}

static guint any_test(GRand *random, guint test_count) {
    return g_rand_int_range(random, 0, (int)test_count);
}

/* The others are a run, most of one, or a few. */
static void check_tiles(const TkOverlap *overlap, guint test_count, GRand *random) {
    static guint32 shared[2 * MOST_TESTS];
    const double densities[] = {1, 0.7, 0.005};
    for (guint sample = 0; sample < SAMPLES; sample++) {
        const guint rows[] = {any_test(random, test_count), any_test(random, test_count)};
        tk_overlap_row(overlap, rows[0], shared);
        assert_int_equal(shared[rows[0]], tk_overlap_total(overlap, rows[0]));
        for (guint other = 0; other < test_count; other++)
            assert_int_equal(shared[other], naive_overlap(rows[0], other));

        g_autoptr(GArray) others = g_array_new(FALSE, FALSE, sizeof(guint));
        guint end = 1 + any_test(random, test_count);
        for (guint other = any_test(random, end); other < end; other++)
            g_array_append_vals(others, &other, g_rand_double(random) < densities[sample % 3]);
        guint row_count = 1 + sample % 2;
        tk_tile(overlap->index, (TkTests){rows, row_count}, tk_tests_of(others), shared);
        for (guint pair = 0; pair < row_count * others->len; pair++)
            assert_int_equal(shared[pair],
                             naive_overlap(rows[pair / others->len],
                                           g_array_index(others, guint, pair % others->len)));
    }
}

TEST(rows_and_tiles_match_counting_one_element_at_a_time) {
    for_each_suite(check_tiles);
}

static gboolean come_together(guint first, guint second, guint test_count) {
    for (guint test = 0; test < test_count; test++) {
        if (holds[test][first] != holds[test][second])
            return FALSE;
    }
    return TRUE;
}

static void check_shrinking(const TkOverlap *overlap, guint test_count,
                            G_GNUC_UNUSED GRand *random) {
    for (guint key = 0; key < KEYS; key++) {
        guint representative = 0;
        while (!come_together(representative, key, test_count))
            representative++;
        assert_int_equal(overlap->shrunk->representatives[key], representative);
    }
    g_autofree guint *originals = tk_copies_find(overlap->shrunk->elements);
    for (guint test = 0; test < test_count; test++) {
        guint original = 0;
        while (memcmp(holds[original], holds[test], sizeof *holds) != 0)
            original++;
        assert_int_equal(originals[test], original);
    }
}

TEST(shrinking_joins_exactly_what_is_equal) {
    for_each_suite(check_shrinking);
}

static guint ruled_out;

static void check_prefix_filter(const TkOverlap *overlap, guint test_count, GRand *random) {
    static gboolean is_wanted[MOST_TESTS];
    for (guint sample = 0; sample < SAMPLES; sample++) {
        for (guint test = 0; test < test_count; test++)
            is_wanted[test] = any_test(random, 8) > 0;
        TkPrefixQuery query = {any_test(random, test_count), sample * sample,
                               sample % 2 * any_test(random, test_count), is_wanted};
        g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(guint));
        if (!tk_prefix_filter(overlap->index, query, found))
            continue;
        g_autofree guint *times = g_new0(guint, test_count);
        for (guint index = 0; index < found->len; index++)
            times[g_array_index(found, guint, index)]++;
        for (guint other = 0; other < test_count; other++) {
            gboolean may_pass = is_wanted[other] && other >= query.first;
            guint32 lack = naive_overlap(query.test, query.test) - naive_overlap(query.test, other);
            assert_in_range(times[other], may_pass && lack <= query.limit, may_pass);
            ruled_out += may_pass && times[other] == 0;
        }
    }
}

TEST(the_prefix_filter_misses_no_test_within_its_limit) {
    tk_search_path_choose(TK_PATH_SPARSE);
    for_each_suite(check_prefix_filter);
    assert_true(ruled_out > 10 * MOST_TESTS);
}

typedef struct {
    GArray *members;
    guint tests[SCANNED];
    guint32 limits[SCANNED];
    gboolean is_seen[SCANNED][MOST_TESTS];
} Scan;

static guint32 see_panel(guint row, guint first, guint count, const guint32 *shared,
                         gpointer data) {
    Scan *scan = data;
    for (guint member = first; member < first + count; member++) {
        assert_false(scan->is_seen[row][member]);
        scan->is_seen[row][member] = TRUE;
        assert_int_equal(
            shared[member - first],
            naive_overlap(scan->tests[row], g_array_index(scan->members, guint, member)));
    }
    return scan->limits[row];
}

/* Its bound must hold for every member. */
static gboolean want_panel(guint row, guint panel, guint32 least_lack, gpointer data) {
    const Scan *scan = data;
    guint test = scan->tests[row];
    guint end = MIN((panel + 1) * TK_PANEL_TESTS, scan->members->len);
    for (guint member = panel * TK_PANEL_TESTS; member < end; member++)
        assert_true(naive_overlap(test, test) -
                        naive_overlap(test, g_array_index(scan->members, guint, member)) >=
                    least_lack);
    return TRUE;
}

/* The members are most tests, in another order. Neighbours there have a core in common. */
static void check_scan(const TkOverlap *overlap, guint test_count, GRand *random) {
    g_autoptr(GArray) members = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint test = 0; test < test_count; test++)
        g_array_append_vals(members, &test, test == 0 || any_test(random, 20) > 0);
    tk_gather(overlap->shrunk, members);
    g_autoptr(TkIndex) index = tk_index_new(overlap->shrunk, members);
    for (guint sample = 0; sample < SAMPLES; sample++) {
        Scan scan = {members};
        guint start = any_test(random, members->len);
        for (guint row = 0; row < SCANNED; row++) {
            scan.tests[row] = g_array_index(members, guint, (start + row) % members->len);
            scan.limits[row] = row * sample * sample / 2;
        }
        tk_scan(index, (TkTests){scan.tests, SCANNED}, scan.limits, start,
                (TkScanVisitor){see_panel, want_panel, &scan});
        for (guint pair = 0; pair < SCANNED * members->len; pair++) {
            guint row = pair % SCANNED;
            guint other = g_array_index(members, guint, pair / SCANNED);
            gboolean is_seen = scan.is_seen[row][pair / SCANNED];
            assert_true(is_seen || tk_overlap_total(overlap, scan.tests[row]) -
                                           naive_overlap(scan.tests[row], other) >
                                       scan.limits[row]);
            ruled_out += !is_seen;
        }
    }
}

TEST(a_scan_skips_no_member_within_its_limit) {
    ruled_out = 0;
    for_each_suite(check_scan);
    assert_true(ruled_out > 10 * MOST_TESTS);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rows_and_tiles_match_counting_one_element_at_a_time),
        cmocka_unit_test(shrinking_joins_exactly_what_is_equal),
        cmocka_unit_test(the_prefix_filter_misses_no_test_within_its_limit),
        cmocka_unit_test(a_scan_skips_no_member_within_its_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
