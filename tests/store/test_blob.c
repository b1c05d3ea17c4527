#include "store/blob.h"
#include "support/check.h"

enum {
    SITES = 100000
};

static TkFeatureSet *random_arcs(GRand *random) {
    g_autoptr(GArray) items = tk_items_new();
    gboolean has_counts = g_rand_boolean(random);
    for (int left = g_rand_int_range(random, 0, 60); left > 0; left--) {
        guint32 from = g_rand_int_range(random, 0, SITES);
        guint32 to = g_rand_int_range(random, 0, SITES);
        guint64 count = G_MAXUINT64 >> g_rand_int_range(random, 0, 64);
        tk_items_add(items, tk_feature(from, to), has_counts ? count : 1);
    }
    return tk_feature_set_new(items);
}

static GPtrArray *decode(GBytes *blob, guint32 site_count) {
    return tk_blob_decode(g_bytes_get_data(blob, NULL), g_bytes_get_size(blob), TK_KIND_ARC,
                          site_count);
}

static gboolean are_equal(const TkFeatureSet *first, const TkFeatureSet *second) {
    gboolean is_equal = first->size == second->size;
    for (gsize index = 0; index < first->size; index++)
        is_equal &= tk_feature_set_count(second, first->features[index]) ==
                    tk_feature_set_count_at(first, index);
    return is_equal;
}

TEST(sets_come_back_unchanged) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 200; round++) {
        g_autoptr(TkFeatureSet) first = random_arcs(random);
        g_autoptr(TkFeatureSet) second = random_arcs(random);
        g_autoptr(GBytes) blob = tk_blob_encode((TkFeatureSet *[]){first, second}, 2);
        g_autoptr(GPtrArray) sets = decode(blob, SITES);
        assert_non_null(sets);
        assert_int_equal(sets->len, 2);
        assert_true(are_equal(sets->pdata[0], first));
        assert_true(are_equal(sets->pdata[1], second));
    }
}

TEST(a_flipped_bit_never_gives_other_features) {
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    g_autoptr(TkFeatureSet) set = random_arcs(random);
    g_autoptr(GBytes) blob = tk_blob_encode(&set, 1);
    gsize size = g_bytes_get_size(blob);
    for (gsize bit = 0; bit < 8 * size; bit++) {
        g_autofree guint8 *bytes = g_memdup2(g_bytes_get_data(blob, NULL), size);
        bytes[bit / 8] ^= 1 << bit % 8;
        g_autoptr(GPtrArray) sets = tk_blob_decode(bytes, size, TK_KIND_ARC, SITES);
        assert_true(!sets || are_equal(sets->pdata[0], set));
    }
}

TEST(an_arc_from_or_to_a_missing_site_is_refused) {
    const TkFeature arcs[] = {tk_feature(1, 9), tk_feature(9, 1)};
    for (gsize index = 0; index < G_N_ELEMENTS(arcs); index++) {
        TkFeatureSet *set = &(TkFeatureSet){1, (TkFeature *)&arcs[index], NULL};
        g_autoptr(GBytes) blob = tk_blob_encode(&set, 1);
        g_autoptr(GPtrArray) accepted = decode(blob, 10);
        assert_non_null(accepted);
        assert_null(decode(blob, 9));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sets_come_back_unchanged),
        cmocka_unit_test(a_flipped_bit_never_gives_other_features),
        cmocka_unit_test(an_arc_from_or_to_a_missing_site_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
