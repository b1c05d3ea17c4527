/* The longest test is placed first, as in the usual rule for balance. But it goes where it adds
 * most, of the shards that still have room for it. */
#include "advise/shards.h"

#include <math.h>

enum {
    WORD_BITS = 64
};

/* What diversity may add to the longest shard, against balance alone. */
#define TOLERANCE 1.02
/* So that tests of no time are spread too. */
#define SHORTEST_SECONDS 1e-6

typedef struct {
    const TkOrderer *orderer;
    const GArray *tests; /* longest first */
    guint shard_count;
} Plan;

typedef struct {
    double *loads;
    guint64 *elements; /* for each shard, a bit for each element that it has */
    gsize words;       /* of each shard */
} Shards;

static double size_of(const TkOrderer *orderer, guint test) {
    return orderer->seconds ? MAX(orderer->seconds[test], SHORTEST_SECONDS) : 1;
}

static int compare_sizes(gconstpointer first, gconstpointer second, gpointer orderer) {
    double left = size_of(orderer, *(const guint *)first);
    double right = size_of(orderer, *(const guint *)second);
    return (left < right) - (left > right);
}

static guint64 gain_for(const TkOrderer *orderer, const guint64 *present, guint test) {
    guint count = 0;
    const guint32 *held = tk_elements_of(orderer->elements, test, &count);
    guint64 gain = 0;
    for (guint index = 0; index < count; index++) {
        if (!(present[held[index] / WORD_BITS] >> held[index] % WORD_BITS & 1))
            gain += orderer->weights[held[index]];
    }
    return gain;
}

static guint choose_shard(const Plan *plan, const Shards *shards, guint test, double capacity) {
    double lightest = INFINITY;
    for (guint shard = 0; shard < plan->shard_count; shard++)
        lightest = MIN(lightest, shards->loads[shard]);
    guint best = TK_EVERY_SHARD;
    guint64 best_gain = 0;
    for (guint shard = 0; shard < plan->shard_count; shard++) {
        double load = shards->loads[shard];
        if (load > lightest && (lightest == 0 || load + size_of(plan->orderer, test) > capacity))
            continue;
        guint64 gain = gain_for(plan->orderer, shards->elements + shards->words * shard, test);
        if (best == TK_EVERY_SHARD || gain > best_gain ||
            (gain == best_gain && load < shards->loads[best])) {
            best = shard;
            best_gain = gain;
        }
    }
    return best;
}

/* Returns the load of the longest shard. With no capacity a test always goes to a lightest. */
static double fill(const Plan *plan, double capacity, guint *assignment) {
    const TkElements *elements = plan->orderer->elements;
    gsize words = tk_elements_count(elements) / WORD_BITS + 1;
    g_autofree guint64 *bits = g_new0(guint64, words * plan->shard_count);
    g_autofree double *loads = g_new0(double, plan->shard_count);
    Shards shards = {loads, bits, words};
    double longest = 0;
    for (guint position = 0; position < plan->tests->len; position++) {
        guint test = g_array_index(plan->tests, guint, position);
        guint shard = assignment[test] = choose_shard(plan, &shards, test, capacity);
        loads[shard] += size_of(plan->orderer, test);
        longest = MAX(longest, loads[shard]);
        guint64 *present = bits + words * shard;
        guint count = 0;
        const guint32 *held = tk_elements_of(elements, test, &count);
        for (guint index = 0; index < count; index++)
            present[held[index] / WORD_BITS] |= G_GUINT64_CONSTANT(1) << held[index] % WORD_BITS;
    }
    return longest;
}

guint *tk_shards_assign(const TkOrderer *orderer, guint shard_count) {
    guint count = tk_suite_size(orderer->suite);
    g_autofree guint *balanced = g_new(guint, count);
    g_autoptr(GArray) tests = g_array_new(FALSE, FALSE, sizeof(guint));
    double total = 0;
    for (guint test = 0; test < count; test++) {
        balanced[test] = TK_EVERY_SHARD;
        if (tk_test_has_tag(tk_suite_test(orderer->suite, test), TK_TAG_FIXTURE))
            continue;
        g_array_append_val(tests, test);
        total += size_of(orderer, test);
    }
    g_array_sort_with_data(tests, compare_sizes, (gpointer)orderer);
    g_autofree guint *diverse = g_memdup2(balanced, count * sizeof *balanced);
    Plan plan = {orderer, tests, shard_count};
    return fill(&plan, total / shard_count, diverse) <= TOLERANCE * fill(&plan, 0, balanced)
               ? g_steal_pointer(&diverse)
               : g_steal_pointer(&balanced);
}
