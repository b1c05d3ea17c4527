/* The kernels, for vectors of VECTOR_BYTES. Each set includes this once, under its own flags.
 *
 * Columns are counted by a positional population count. The 512 sums of a panel are kept as planes,
 * one for each binary digit, and columns are added to them through a tree of carry-save adders
 * (Harley and Seal). So a test pays only for the elements that it has, at five logical operations
 * for each vector of other tests, and no sum across a vector is ever taken. */
#pragma once

#include "kernels/kernels.h"

#include <string.h>

typedef uint32_t Words __attribute__((vector_size(VECTOR_BYTES), may_alias));
typedef double Reals __attribute__((vector_size(VECTOR_BYTES)));
typedef int64_t Masks __attribute__((vector_size(VECTOR_BYTES)));

enum {
    PIECES = sizeof(TkColumn) / VECTOR_BYTES,
    PIECE_WORDS = TK_COLUMN_WORDS / PIECES,
    LANES = VECTOR_BYTES / sizeof(double),
    TREE_LEVELS = 4, /* of adders, for a group */
    BYTE_BITS = 8,
    WORD_BITS = 32,
    PLANES = WORD_BITS + BYTE_BITS,
};

/* Adds both to `plane`, and returns the carry. */
static inline Words add_two(Words *plane, Words first, Words second) {
    Words either = first ^ second;
    Words carry = (first & second) | (either & *plane);
    *plane ^= either;
    return carry;
}

static inline Words piece_of(const TkColumn *column, size_t piece) {
    return ((const Words *)column->words)[piece];
}

static inline Words add_four(Words *digits, const TkColumn *panel, const uint32_t *columns,
                             size_t piece) {
    Words first =
        add_two(digits, piece_of(panel + columns[0], piece), piece_of(panel + columns[1], piece));
    Words second =
        add_two(digits, piece_of(panel + columns[2], piece), piece_of(panel + columns[3], piece));
    return add_two(digits + 1, first, second);
}

static inline Words add_eight(Words *digits, const TkColumn *panel, const uint32_t *columns,
                              size_t piece) {
    Words first = add_four(digits, panel, columns, piece);
    Words second = add_four(digits, panel, columns + 4, piece);
    return add_two(digits + 2, first, second);
}

static inline void add_group(Words *planes, unsigned plane_count, const TkColumn *panel,
                             const TkColumnGroup *group, size_t piece) {
    Words *lowest = planes + group->level;
    Words digits[TREE_LEVELS] = {lowest[0], lowest[1], lowest[2], lowest[3]};
    Words first = add_eight(digits, panel, group->columns, piece);
    Words second = add_eight(digits, panel, group->columns + TK_GROUP_COLUMNS / 2, piece);
    Words carry = add_two(digits + 3, first, second);
    for (unsigned level = 0; level < TREE_LEVELS; level++)
        lowest[level] = digits[level];
    for (Words *plane = lowest + TREE_LEVELS; plane < planes + plane_count; plane++) {
        Words next = *plane & carry;
        *plane ^= carry;
        carry = next;
    }
}

/* Swaps bit b of each byte of plane p with bit p of that byte of plane b. */
static inline void transpose_bytes(Words *planes) {
    static const uint32_t masks[] = {[1] = 0x55555555, [2] = 0x33333333, [4] = 0x0f0f0f0f};
#pragma GCC unroll 3
    for (unsigned step = 1; step < BYTE_BITS; step *= 2) {
#pragma GCC unroll 8
        for (unsigned plane = 0; plane < BYTE_BITS; plane++) {
            if (plane & step)
                continue;
            Words changes = (planes[plane] >> step ^ planes[plane + step]) & masks[step];
            planes[plane + step] ^= changes;
            planes[plane] ^= changes << step;
        }
    }
}

static inline void write_sums(Words *planes, unsigned plane_count, uint32_t base, uint32_t unit,
                              uint32_t *sums) {
    for (unsigned lowest = 0; lowest < plane_count; lowest += BYTE_BITS)
        transpose_bytes(planes + lowest);
    for (size_t bit = 0; bit < WORD_BITS; bit++) {
        Words counts = {0};
        for (unsigned lowest = 0; lowest < plane_count; lowest += BYTE_BITS)
            counts |=
                (planes[lowest + bit % BYTE_BITS] >> (uint32_t)(bit - bit % BYTE_BITS) & UINT8_MAX)
                << lowest;
        counts = counts * unit + base;
        memcpy(sums + bit * TK_COLUMN_WORDS, &counts, sizeof counts);
    }
}

/* Whether any count is at least `least`, which fits in the planes. */
static inline bool any_reaches(Words (*planes)[PLANES], unsigned plane_count, uint64_t least) {
    Words any = {0};
    for (size_t piece = 0; piece < PIECES; piece++) {
        Words reaches = ~(Words){0};
        for (unsigned level = 0; level < plane_count; level++) {
            Words is_optional = (Words){0} + (uint32_t)((least >> level & 1) - 1);
            reaches =
                (reaches & planes[piece][level]) | ((reaches | planes[piece][level]) & is_optional);
        }
        any |= reaches;
    }
    int64_t bits = 0;
    for (size_t lane = 0; lane < LANES; lane++)
        bits |= ((Masks)any)[lane];
    return bits != 0;
}

static bool count_columns(const TkColumn *panel, TkColumnPlan plan, uint32_t slack,
                          uint32_t *sums) {
    Words planes[PIECES][PLANES];
    unsigned cleared = 0;
    unsigned plane_count = 0;
    uint64_t largest_sum = 0;
    for (const TkColumnGroup *group = plan.groups; group < plan.groups + plan.group_count;
         group++) {
        largest_sum += (uint64_t)group->size << group->level;
        while (largest_sum >> plane_count)
            plane_count++;
        for (; cleared < plane_count || cleared < group->level + TREE_LEVELS;
             cleared += BYTE_BITS) {
            for (size_t piece = 0; piece < PIECES; piece++) {
#pragma GCC unroll 8
                for (unsigned level = 0; level < BYTE_BITS; level++)
                    planes[piece][cleared + level] = (Words){0};
            }
        }
        for (size_t piece = 0; piece < PIECES; piece++)
            add_group(planes[piece], plane_count, panel, group, piece);
        if (largest_sum > slack && !any_reaches(planes, plane_count, largest_sum - slack))
            return false;
    }
    for (size_t piece = 0; piece < PIECES; piece++)
        write_sums(planes[piece], plane_count, plan.base, plan.unit, sums + piece * PIECE_WORDS);
    return true;
}

static TkWeightLanes add_weights(const TkWeightLanes *table, const uint32_t *slots,
                                 const uint32_t *elements, size_t count) {
    Words sums[sizeof(TkWeightLanes) / VECTOR_BYTES] = {0};
    for (size_t index = 0; index < count; index++) {
        const uint32_t *weights = table[slots[elements[index]]].of_test;
#pragma GCC unroll 4
        for (size_t piece = 0; piece < sizeof sums / VECTOR_BYTES; piece++) {
            Words words;
            memcpy(&words, weights + piece * PIECE_WORDS, sizeof words);
            sums[piece] += words;
        }
    }
    TkWeightLanes result;
    memcpy(&result, sums, sizeof result);
    return result;
}

static void jaccard(uint32_t own, const uint32_t *sizes, const uint32_t *shared, size_t count,
                    double *distances) {
#pragma omp simd
    for (size_t index = 0; index < count; index++) {
        int32_t either = (int32_t)(own + sizes[index] - shared[index]);
        distances[index] = (double)(either - (int32_t)shared[index]) / (either + (either == 0));
    }
}

static inline Reals spread_term(Reals own, double value) {
    Reals ratio = (own - value) / (own + value);
    return ratio * ratio;
}

static inline Reals excess_term(Reals own, double value) {
    Reals difference = value - own;
    return (Reals)((Masks)difference & (difference > 0));
}

static inline void sum_lanes(Reals (*term)(Reals, double), TkLanes lanes, TkSlotted other,
                             double *sums, double *absent) {
    for (size_t lane = 0; lane < lanes.count; lane += LANES) {
        Reals sum = {0};
        Masks zeros = {0};
        for (size_t index = 0; index < other.count; index++) {
            Reals own;
            memcpy(&own, lanes.table + other.slots[index] * lanes.width + lane, sizeof own);
            sum += term(own, other.values[index]);
            zeros -= own == 0;
        }
        for (size_t index = 0; index < LANES; index++) {
            sums[lane + index] = sum[index];
            absent[lane + index] = (double)zeros[index];
        }
    }
}

static void spread(TkLanes lanes, TkSlotted other, double *sums, double *absent) {
    sum_lanes(spread_term, lanes, other, sums, absent);
}

static void excess(TkLanes lanes, TkSlotted other, double *sums, double *absent) {
    sum_lanes(excess_term, lanes, other, sums, absent);
}

#define KERNELS_NAMED(name)                                                                        \
    { name, count_columns, add_weights, jaccard, spread, excess }
