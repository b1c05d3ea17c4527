/* The longest test is placed first, as in the usual rule for balance. But it goes where it adds
 * most, of the shards that still have room for it. */
#include "advise/shards.h"

#include "runners/runner.h"
#include "util/stage.h"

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
    const GArray *tests; /* longest first: of each command, its first test */
    const double *sizes; /* for each of those, that of the whole command */
    GHashTable *joined;  /* for those of them that stand for several tests: GArray of elements */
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

static int compare_sizes(gconstpointer first, gconstpointer second, gpointer sizes) {
    double left = ((const double *)sizes)[*(const guint *)first];
    double right = ((const double *)sizes)[*(const guint *)second];
    return (left < right) - (left > right);
}

static const guint32 *elements_of(const Plan *plan, guint representative, guint *count) {
    const GArray *joined = g_hash_table_lookup(plan->joined, GUINT_TO_POINTER(representative));
    if (!joined)
        return tk_elements_of(plan->orderer->elements, representative, count);
    *count = joined->len;
    return (const guint32 *)joined->data;
}

static guint64 gain_for(const Plan *plan, const guint64 *present, guint test) {
    guint count = 0;
    const guint32 *held = elements_of(plan, test, &count);
    guint64 gain = 0;
    for (guint index = 0; index < count; index++) {
        if (!(present[held[index] / WORD_BITS] >> held[index] % WORD_BITS & 1))
            gain += plan->orderer->weights[held[index]];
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
        if (load > lightest && (lightest == 0 || load + plan->sizes[test] > capacity))
            continue;
        guint64 gain = gain_for(plan, shards->elements + shards->words * shard, test);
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
        loads[shard] += plan->sizes[test];
        longest = MAX(longest, loads[shard]);
        guint64 *present = bits + words * shard;
        guint count = 0;
        const guint32 *held = elements_of(plan, test, &count);
        for (guint index = 0; index < count; index++)
            present[held[index] / WORD_BITS] |= G_GUINT64_CONSTANT(1) << held[index] % WORD_BITS;
    }
    return longest;
}

/* Its runner can pick out any test of its program. */
static gboolean is_of_framework(const TkTest *test) {
    const TkRunner *runner = tk_runner_named(test->launch.runner);
    return runner && runner->is_framework;
}

/* For each test, the first that its listed command holds; TK_EVERY_SHARD for a fixture. */
static guint *find_representatives(const TkSuite *suite) {
    guint *representatives = g_new(guint, tk_suite_size(suite));
    g_autoptr(GHashTable) by_job = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint number = 0; number < tk_suite_size(suite); number++) {
        const TkTest *test = tk_suite_test(suite, number);
        representatives[number] = tk_test_has_tag(test, TK_TAG_FIXTURE) ? TK_EVERY_SHARD : number;
        if (representatives[number] == TK_EVERY_SHARD || !test->listing || !test->job ||
            is_of_framework(test))
            continue;
        if (!g_hash_table_contains(by_job, test->job))
            g_hash_table_insert(by_job, test->job, GUINT_TO_POINTER(number));
        representatives[number] = GPOINTER_TO_UINT(g_hash_table_lookup(by_job, test->job));
    }
    return representatives;
}

/* See Plan. */
static GHashTable *join_elements(const TkElements *elements, const guint *representatives,
                                 guint test_count) {
    GHashTable *joined = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    /* Each command's tests as a chain from its representative; 0 ends it. */
    g_autofree guint *next = g_new0(guint, test_count);
    for (guint test = 0; test < test_count; test++) {
        if (representatives[test] < test) {
            next[test] = next[representatives[test]];
            next[representatives[test]] = test;
        }
    }
    g_autofree const GArray **postings = g_new0(const GArray *, tk_elements_count(elements));
    for (guint representative = 0; representative < test_count; representative++) {
        if (representatives[representative] != representative || !next[representative])
            continue;
        GArray *all = g_array_new(FALSE, FALSE, sizeof(guint32));
        guint test = representative;
        do {
            guint count = 0;
            const guint32 *held = tk_elements_of(elements, test, &count);
            for (guint index = 0; index < count; index++) {
                if (postings[held[index]] != all)
                    g_array_append_val(all, held[index]);
                postings[held[index]] = all;
            }
        } while ((test = next[test]));
        g_hash_table_insert(joined, GUINT_TO_POINTER(representative), all);
    }
    return joined;
}

guint tk_shards_most(const TkSuite *suite) {
    g_autofree guint *representatives = find_representatives(suite);
    guint count = 0;
    for (guint test = 0; test < tk_suite_size(suite); test++)
        count += representatives[test] == test;
    return count;
}

guint *tk_shards_assign(const TkOrderer *orderer, guint shard_count) {
    TK_STAGE("sharing out the tests");
    guint count = tk_suite_size(orderer->suite);
    guint *representatives = find_representatives(orderer->suite);
    g_autofree double *sizes = g_new0(double, count);
    g_autoptr(GArray) tests = g_array_new(FALSE, FALSE, sizeof(guint));
    double total = 0;
    for (guint test = 0; test < count; test++) {
        if (representatives[test] == TK_EVERY_SHARD)
            continue;
        if (representatives[test] == test)
            g_array_append_val(tests, test);
        sizes[representatives[test]] += size_of(orderer, test);
        total += size_of(orderer, test);
    }
    g_array_sort_with_data(tests, compare_sizes, sizes);
    g_autofree guint *balanced = g_new0(guint, count);
    g_autofree guint *diverse = g_new0(guint, count);
    g_autoptr(GHashTable) joined = join_elements(orderer->elements, representatives, count);
    Plan plan = {orderer, tests, sizes, joined, shard_count};
    const guint *chosen =
        fill(&plan, total / shard_count, diverse) <= TOLERANCE * fill(&plan, 0, balanced)
            ? diverse
            : balanced;
    for (guint test = 0; test < count; test++)
        representatives[test] = representatives[test] == TK_EVERY_SHARD
                                    ? TK_EVERY_SHARD
                                    : chosen[representatives[test]];
    return representatives;
}

GArray *tk_shard_order(TkOrderer *orderer, const guint *shards, guint shard) {
    guint count = tk_suite_size(orderer->suite);
    g_autofree gboolean *is_member = g_new(gboolean, count);
    for (guint test = 0; test < count; test++)
        is_member[test] = shards[test] == shard || shards[test] == TK_EVERY_SHARD;
    return tk_order(orderer, (TkOrderRule){is_member, .room = INFINITY});
}
