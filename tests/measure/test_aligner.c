#include "measure/facts/aligner.h"
#include "support/check.h"

enum {
    LONGEST = 300,
    MOST_OTHERS = 10,
    SEEDS = 400,
};

static guint32 by_table(const TkSequence *first, const TkSequence *second) {
    static guint32 table[LONGEST + 1][LONGEST + 1];
    for (guint32 row = 0; row < first->length; row++) {
        for (guint32 column = 0; column < second->length; column++)
            table[row + 1][column + 1] = first->elements[row] == second->elements[column]
                                             ? table[row][column] + 1
                                             : MAX(table[row][column + 1], table[row + 1][column]);
    }
    return table[first->length][second->length];
}

/* Long runs of one element make carries cross whole words. */
static TkSequence random_sequence(GRand *random, guint32 *elements, gint32 alphabet) {
    static const guint32 edges[] = {1, 63, 64, 65, 128, 192};
    gint32 run_length = g_rand_boolean(random) ? 1 : 80;
    guint32 length = g_rand_boolean(random)
                         ? edges[g_rand_int_range(random, 0, G_N_ELEMENTS(edges))]
                         : (guint32)g_rand_int_range(random, 1, LONGEST);
    g_autoptr(GHashTable) distinct = g_hash_table_new(NULL, NULL);
    for (guint32 index = 0; index < length; index++) {
        gboolean repeats = index > 0 && g_rand_int_range(random, 0, run_length) > 0;
        elements[index] =
            repeats ? elements[index - 1] : (guint32)g_rand_int_range(random, 0, alphabet);
        g_hash_table_add(distinct, GUINT_TO_POINTER(elements[index]));
    }
    return (TkSequence){elements, length, g_hash_table_size(distinct)};
}

TEST(common_lengths_match_the_usual_table) {
    for (guint32 seed = 0; seed < SEEDS; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        gint32 alphabet = 1 << seed % 9;
        guint32 elements[1 + MOST_OTHERS][LONGEST];
        TkSequence first = random_sequence(random, elements[0], alphabet);
        TkSequence others[MOST_OTHERS];
        const TkSequence *pointers[MOST_OTHERS];
        gsize count = seed % (MOST_OTHERS + 1);
        for (gsize index = 0; index < count; index++) {
            others[index] = random_sequence(random, elements[1 + index], alphabet);
            pointers[index] = &others[index];
        }
        g_autoptr(TkAligner) aligner = tk_aligner_new(&first, alphabet);
        guint32 lengths[MOST_OTHERS] = {0};
        tk_aligner_common_lengths(aligner, pointers, count, lengths);
        for (gsize index = 0; index < count; index++)
            assert_int_equal(lengths[index], by_table(&first, &others[index]));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(common_lengths_match_the_usual_table)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
