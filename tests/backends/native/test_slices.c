#include "backends/native/wire/recording.h"
#include "support/check.h"

TEST(merging_moves_each_slice_to_half_its_position) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (guint round = 0; round < 2000; round++) {
        guint32 slices = g_rand_int(random) >> round % 32;
        slices &= g_rand_int(random);
        guint32 times = round % 7;
        guint32 expected = 0;
        for (guint slice = 0; slice < TK_WIRE_SLICES; slice++)
            expected |= (slices >> slice & 1) << (slice >> times);
        assert_int_equal(tk_wire_merge_slices(slices, times), expected);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(merging_moves_each_slice_to_half_its_position)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
