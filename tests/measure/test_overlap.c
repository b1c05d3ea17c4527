#include "measure/overlap.h"
#include "support/check.h"

enum {
    TESTS = 50,
    KEYS = 700,
    FAMILIES = 3,
};

/* Keys run from the very rare to those that every test has. */
static void check_seed(guint32 seed, guint test_count) {
    static gboolean holds[TESTS][KEYS];
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(TkElements) elements = tk_elements_new(test_count);
    for (guint id = 0; id < FAMILIES; id++) {
        g_auto(TkFamily) family = tk_family_start(elements, id, 1 + id);
        for (guint key = id; key < KEYS; key += FAMILIES) {
            for (guint test = 0; test < test_count; test++) {
                holds[test][key] = g_rand_int_range(random, 0, KEYS - 20) < (int)key;
                if (holds[test][key])
                    tk_family_add(&family, test, (guint64)key << (seed % 50));
            }
        }
    }

    g_autoptr(TkOverlap) overlap = tk_overlap_new(elements);
    for (guint test = 0; test < test_count; test++) {
        guint32 shared[TESTS];
        tk_overlap_row(overlap, test, shared);
        assert_int_equal(shared[test], tk_overlap_total(overlap, test));
        for (guint other = 0; other < test_count; other++) {
            guint32 expected = 0;
            for (guint key = 0; key < KEYS; key++)
                expected += holds[test][key] && holds[other][key] ? 1 + key % FAMILIES : 0;
            assert_int_equal(shared[other], expected);
        }
    }
}

TEST(rows_match_counting_one_element_at_a_time) {
    for (guint32 seed = 0; seed < TESTS; seed++)
        check_seed(seed, 1 + seed);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(rows_match_counting_one_element_at_a_time)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
