#include "advise/centres.h"
#include "measure/containment.h"
#include "support/check.h"
#include "support/random_suite.h"

static double distance_between(const TkElements *elements, guint first, guint second) {
    guint count = 0;
    const guint32 *held = tk_elements_of(elements, first, &count);
    double own = 0;
    for (guint index = 0; index < count; index++)
        own += (double)tk_elements_weight(elements, held[index]) / TK_COST_UNIT;
    double only_second = tk_containment_excess(elements, second, first).cost;
    double apart = tk_containment_excess(elements, first, second).cost + only_second;
    return apart > 0 ? apart / (own + only_second) : 0;
}

/* Returns the distance of its furthest member. */
static double check_cluster(const TkElements *elements, const TkCentres *centres, guint centre) {
    const GArray *members = tk_centres_members(centres, centre);
    double furthest = 0;
    for (guint index = 0; index < members->len; index++) {
        guint test = g_array_index(members, guint, index);
        double own = distance_between(elements, test, tk_centres_test(centres, centre));
        for (guint other = 0; other < centres->tests->len; other++)
            assert_true(own <=
                        distance_between(elements, test, tk_centres_test(centres, other)) + 1e-9);
        furthest = MAX(furthest, own);
    }
    return furthest;
}

/* Centres that lie a radius apart prove that no other choice has less than half of it. */
TEST(each_test_has_its_nearest_centre_and_centres_lie_a_radius_apart) {
    for (guint32 seed = 0; seed < 60; seed++) {
        guint count = 30;
        guint most = 1 + seed % (count - 1);
        g_autoptr(TkSuite) suite = random_suite(seed, count);
        g_autoptr(TkElements) elements =
            tk_containment_elements(suite, tk_containment_default_weights);
        g_autoptr(TkCentres) centres = tk_centres_find(elements, most);
        assert_true(centres->tests->len == most ||
                    (centres->tests->len < most && centres->radius == 0));
        double radius = 0;
        guint tests = 0;
        for (guint centre = 0; centre < centres->tests->len; centre++) {
            double furthest = check_cluster(elements, centres, centre);
            radius = MAX(radius, furthest);
            tests += tk_centres_size(centres, centre);
            for (guint other = 0; other < centre; other++)
                assert_true(distance_between(elements, tk_centres_test(centres, centre),
                                             tk_centres_test(centres, other)) >=
                            centres->radius - 1e-9);
        }
        assert_int_equal(tests, count);
        assert_float_equal(radius, centres->radius, 1e-6);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_test_has_its_nearest_centre_and_centres_lie_a_radius_apart)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
