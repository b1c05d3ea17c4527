#include "advise/zero_distance.h"

#include "measure/metrics/jaccard.h"
#include "measure/search/copies.h"
#include "util/buckets.h"

enum {
    /* Of tests with the same sets. Looking for more would take as long as comparing them all. */
    MOST_VARIANTS = 16
};

/* For each position, a number that it shares with those that have the same sets. NULL if the
 * distance has no sets. */
static guint32 *number_by_sets(const TkDistance *distance, TkTests tests) {
    guint32 *kinds = NULL;
    for (guint index = 0; index < distance->terms->len; index++) {
        TkTerm term = g_array_index(distance->terms, TkTerm, index);
        if (term.weight == 0 || !tk_metric_is_jaccard(term.metric))
            continue;
        if (!kinds)
            kinds = g_new0(guint32, tests.count + 1);
        g_autofree guint *originals = tk_copies_find(((const TkJaccard *)term.prepared)->elements);
        g_autoptr(TkNumbering) numbers = tk_numbering_new();
        for (guint position = 0; position < tests.count; position++)
            kinds[position] = tk_numbering_add(numbers, (guint64)kinds[position] << 32 |
                                                            originals[tests.tests[position]]);
    }
    return kinds;
}

/* Uses up the ascending `positions`. */
static void match_kind(const TkDistance *distance, TkTests tests, guint *positions, guint count,
                       guint *equals) {
    g_autofree guint *members = g_new(guint, count);
    g_autofree double *row = g_new0(double, count);
    for (guint variant = 0; variant < MOST_VARIANTS && count > 1; variant++) {
        for (guint index = 0; index < count; index++)
            members[index] = tests.tests[positions[index]];
        tk_distance_tile(distance, (TkTests){members, 1}, (TkTests){members + 1, count - 1},
                         row + 1, NULL);
        guint first = positions[0];
        guint left = 0;
        for (guint index = 1; index < count; index++) {
            if (row[index] == 0)
                equals[positions[index]] = first;
            else
                positions[left++] = positions[index];
        }
        count = left;
    }
}

guint *tk_zero_distance_find(const TkDistance *distance, TkTests tests) {
    guint *equals = g_new(guint, tests.count + 1);
    for (guint position = 0; position < tests.count; position++)
        equals[position] = position;
    g_autofree guint32 *kinds = number_by_sets(distance, tests);
    if (!kinds)
        return equals;
    g_autoptr(TkBuckets) buckets = tk_buckets_new(kinds, tests.count);
#pragma omp parallel for schedule(dynamic, 16)
    for (guint kind = 0; kind < tests.count; kind++) {
        guint count = 0;
        guint *positions = tk_buckets_get(buckets, kind, &count);
        if (count > 1)
            match_kind(distance, tests, positions, count, equals);
    }
    return equals;
}
