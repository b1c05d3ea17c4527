/* Checks each set of kernels that this processor can run against plain loops, and prints its name.
 * It needs only libc, so that it can also be built for other processors. */
#include "measure/kernels/kernels.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    ROUNDS = 200,
    COLUMNS = 64,
    MOST_GROUPS = 80,
    MOST_VALUES = 70,
    WIDTH = 2 * TK_MOST_LANES,
};

static uint32_t random_below(uint32_t limit) {
    static uint64_t state = 1;
    state = state * UINT64_C(6364136223846793005) + 1;
    return (uint32_t)((state >> 32) * limit >> 32);
}

static bool counts_columns(const TkKernels *kernels, uint32_t round) {
    static bool holds[COLUMNS][TK_PANEL_TESTS];
    TkColumn panel[COLUMNS] = {0};
    for (uint32_t column = 1; column < COLUMNS; column++) {
        for (unsigned test = 0; test < TK_PANEL_TESTS; test++) {
            /* Where one test has every column, some sum is as large as it can be. */
            holds[column][test] = (round % 2 && test == round) || random_below(COLUMNS) < column;
            if (holds[column][test])
                tk_column_add(&panel[column], test);
        }
    }
    TkColumnGroup groups[MOST_GROUPS];
    uint32_t group_count = round % MOST_GROUPS;
    uint32_t counts[TK_PANEL_TESTS] = {0};
    uint32_t all = 0;
    for (TkColumnGroup *group = groups; group < groups + group_count; group++) {
        *group = (TkColumnGroup){random_below(1 + round % 22), 1 + random_below(TK_GROUP_COLUMNS)};
        all += group->size << group->level;
        for (unsigned index = 0; index < group->size; index++) {
            group->columns[index] = 1 + random_below(COLUMNS - 1);
            for (unsigned test = 0; test < TK_PANEL_TESTS; test++)
                counts[test] += (uint32_t)holds[group->columns[index]][test] << group->level;
        }
    }
    uint32_t least_missed = all;
    for (unsigned test = 0; test < TK_PANEL_TESTS; test++)
        least_missed = all - counts[test] < least_missed ? all - counts[test] : least_missed;
    TkColumnPlan plan = {groups, group_count, round, 1 + round % 3};
    uint32_t sums[TK_PANEL_TESTS];
    bool agrees =
        (least_missed == 0 || !kernels->count_columns(panel, plan, least_missed - 1, sums)) &&
        kernels->count_columns(panel, plan, least_missed, sums);
    for (unsigned test = 0; agrees && test < TK_PANEL_TESTS; test++)
        agrees = sums[test] == plan.base + plan.unit * counts[test];
    return agrees;
}

static bool adds_weights(const TkKernels *kernels, uint32_t round) {
    TkWeightLanes table[COLUMNS];
    uint32_t slots[COLUMNS];
    for (size_t slot = 0; slot < COLUMNS; slot++) {
        slots[slot] = random_below(COLUMNS);
        for (size_t lane = 0; lane < TK_WEIGHT_LANES; lane++)
            table[slot].of_test[lane] = random_below(1 << 20);
    }
    uint32_t elements[MOST_VALUES] = {0};
    TkWeightLanes expected = {0};
    for (size_t index = 0; index < round % MOST_VALUES; index++) {
        elements[index] = random_below(COLUMNS);
        for (size_t lane = 0; lane < TK_WEIGHT_LANES; lane++)
            expected.of_test[lane] += table[slots[elements[index]]].of_test[lane];
    }
    TkWeightLanes sums = kernels->add_weights(table, slots, elements, round % MOST_VALUES);
    return memcmp(&sums, &expected, sizeof sums) == 0;
}

static bool finds_jaccard_distances(const TkKernels *kernels, uint32_t round) {
    uint32_t largest = round % 2 ? 3 : 1 << 30;
    uint32_t own = random_below(largest);
    uint32_t sizes[MOST_VALUES] = {0};
    uint32_t shared[MOST_VALUES] = {0};
    size_t count = round % MOST_VALUES;
    for (size_t index = 0; index < count; index++) {
        sizes[index] = random_below(largest);
        shared[index] = random_below(1 + (own < sizes[index] ? own : sizes[index]));
    }
    double distances[MOST_VALUES];
    distances[count] = -1;
    kernels->jaccard(own, sizes, shared, count, distances);
    bool agrees = distances[count] == -1;
    for (size_t index = 0; index < count; index++) {
        double either = (double)own + sizes[index] - shared[index];
        agrees &= distances[index] == (either > 0 ? (either - shared[index]) / either : 0);
    }
    return agrees;
}

static bool finds_the_first_within(const TkKernels *kernels, uint32_t round) {
    double values[MOST_VALUES] = {0};
    size_t count = round % MOST_VALUES;
    for (size_t index = 0; index < count; index++)
        values[index] = random_below(2 * MOST_VALUES);
    double most = round % 3;
    size_t expected = 0;
    while (expected < count && values[expected] > most)
        expected++;
    return kernels->first_within(most, values, count) == expected;
}

static double spread_of(double own, double value) {
    double ratio = (own - value) / (own + value);
    return ratio * ratio;
}

static double excess_of(double own, double value) {
    return value > own ? value - own : 0;
}

static bool sums_lanes(TkLaneKernel kernel, double (*term)(double, double), uint32_t round) {
    double table[COLUMNS * WIDTH];
    for (size_t index = 0; index < sizeof table / sizeof *table; index++)
        table[index] = random_below(2) ? random_below(1000) / 7.0 : 0;
    uint32_t slots[MOST_VALUES] = {0};
    double values[MOST_VALUES] = {0};
    TkSlotted other = {slots, values, round % MOST_VALUES};
    for (size_t index = 0; index < other.count; index++) {
        slots[index] = random_below(COLUMNS);
        values[index] = (1 + random_below(1000)) / 7.0;
    }
    TkLanes lanes = {table, WIDTH, 1 + round % WIDTH};
    double sums[WIDTH];
    double absent[WIDTH];
    kernel(lanes, other, sums, absent);
    bool agrees = true;
    for (size_t lane = 0; lane < lanes.count; lane++) {
        double sum = 0;
        double zeros = 0;
        for (size_t index = 0; index < other.count; index++) {
            double own = table[(size_t)slots[index] * WIDTH + lane];
            sum += term(own, values[index]);
            zeros += own == 0;
        }
        agrees &= sums[lane] == sum && absent[lane] == zeros;
    }
    return agrees;
}

static bool check(const TkKernels *kernels) {
    for (uint32_t round = 0; round < ROUNDS; round++) {
        if (!counts_columns(kernels, round) || !adds_weights(kernels, round) ||
            !finds_jaccard_distances(kernels, round) || !finds_the_first_within(kernels, round) ||
            !sums_lanes(kernels->spread, spread_of, round) ||
            !sums_lanes(kernels->excess, excess_of, round)) {
            printf("%s differs in round %u\n", kernels->name, round);
            return false;
        }
    }
    printf("%s\n", kernels->name);
    return true;
}

int main(void) {
    bool agree = true;
    for (size_t index = 0; tk_kernels_usable(index); index++)
        agree &= check(tk_kernels_usable(index));
    return agree ? EXIT_SUCCESS : EXIT_FAILURE;
}
