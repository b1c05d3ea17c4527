/* The kernels, for vectors of VECTOR_BYTES. Each set includes this once, under its own flags.
 *
 * Columns are counted by a positional population count. The 512 sums of a panel are kept as planes,
 * one for each binary digit, and columns are added to them through a tree of carry-save adders
 * (Harley and Seal). So a test pays only for the elements that it has, at five logical operations
 * for each vector of other tests, and no sum across a vector is ever taken. */
#pragma once

#include "measure/kernels/kernels.h"

#include <string.h>
#ifdef __AVX512F__
#include <immintrin.h>
#endif

typedef uint32_t Words __attribute__((vector_size(VECTOR_BYTES), may_alias));
typedef double Reals __attribute__((vector_size(VECTOR_BYTES)));
typedef int64_t Masks __attribute__((vector_size(VECTOR_BYTES)));

enum {
    PIECES = sizeof(TkColumn) / VECTOR_BYTES,
    PIECE_WORDS = TK_COLUMN_WORDS / PIECES,
    LANES = VECTOR_BYTES / sizeof(double),
    TREE_LEVELS = 4, /* of adders, for a group */
    EAGER_CHECKS = 4,
    BYTE_BITS = 8,
    WORD_BITS = 32,
    PLANES = WORD_BITS + BYTE_BITS,
};

/* A whole column in registers. Working on all its pieces at once finds each address only once. */
typedef struct {
    Words pieces[PIECES];
} Line;

#define INLINED static inline __attribute__((always_inline))

/* Adds both to `digit`, and returns the carry. Compilers do not find AVX-512's two instructions. */
INLINED Words add_bits(Words *digit, Words first, Words second) {
#ifdef __AVX512F__
    enum {
        PARITY = 0x96,
        CARRY_FROM_SUM = 0xd4, /* the bits that both have, or that one has and the sum lacks */
    };
    __m512i sum =
        _mm512_ternarylogic_epi32((__m512i)*digit, (__m512i)first, (__m512i)second, PARITY);
    *digit = (Words)sum;
    return (Words)_mm512_ternarylogic_epi32((__m512i)first, (__m512i)second, sum, CARRY_FROM_SUM);
#else
    Words old = *digit;
    Words partial = old ^ first;
    *digit = partial ^ second;
    return old ^ (partial & (old ^ second));
#endif
}

INLINED Line add_two(Line *plane, const Words *first, const Words *second) {
    Line carry;
#pragma GCC unroll 4
    for (size_t piece = 0; piece < PIECES; piece++)
        carry.pieces[piece] = add_bits(&plane->pieces[piece], first[piece], second[piece]);
    return carry;
}

INLINED const Words *pieces_of(const TkColumn *column) {
    return (const Words *)column->words;
}

INLINED Line add_four(Line *digits, const TkColumn *panel, const uint32_t *columns) {
    Line first = add_two(digits, pieces_of(panel + columns[0]), pieces_of(panel + columns[1]));
    Line second = add_two(digits, pieces_of(panel + columns[2]), pieces_of(panel + columns[3]));
    return add_two(digits + 1, first.pieces, second.pieces);
}

INLINED Line add_eight(Line *digits, const TkColumn *panel, const uint32_t *columns) {
    Line first = add_four(digits, panel, columns);
    Line second = add_four(digits, panel, columns + 4);
    return add_two(digits + 2, first.pieces, second.pieces);
}

INLINED Line add_sixteen(Line *digits, const TkColumn *panel, const uint32_t *columns) {
    Line first = add_eight(digits, panel, columns);
    Line second = add_eight(digits, panel, columns + TK_GROUP_COLUMNS / 2);
    return add_two(digits + 3, first.pieces, second.pieces);
}

/* A carry waits at its level for a second one, so that most go no higher. */
typedef struct {
    Line planes[PLANES];
    Line carries[WORD_BITS];
} Sums;

/* Bit l of `waiting` is set if a carry waits at level l. Returns its new value. */
INLINED uint64_t add_group(Sums *sums, unsigned plane_count, uint64_t waiting,
                           const TkColumn *panel, const TkColumnGroup *group) {
    Line *lowest = sums->planes + group->level;
    Line digits[TREE_LEVELS] = {lowest[0], lowest[1], lowest[2], lowest[3]};
    Line carry = add_sixteen(digits, panel, group->columns);
#pragma GCC unroll 4
    for (unsigned level = 0; level < TREE_LEVELS; level++)
        lowest[level] = digits[level];
    for (unsigned level = group->level + TREE_LEVELS; level < plane_count; level++) {
        waiting ^= UINT64_C(1) << level;
        if (waiting >> level & 1) {
            sums->carries[level] = carry;
            break;
        }
        carry = add_two(&sums->planes[level], sums->carries[level].pieces, carry.pieces);
    }
    return waiting;
}

INLINED void add_carries(Sums *sums, unsigned plane_count, uint64_t waiting) {
    static const Line none;
    Line carry = none;
    for (unsigned level = waiting ? (unsigned)__builtin_ctzll(waiting) : plane_count;
         level < plane_count; level++)
        carry =
            add_two(&sums->planes[level],
                    (waiting >> level & 1 ? &sums->carries[level] : &none)->pieces, carry.pieces);
}

/* Swaps bit b of each byte of plane p with bit p of that byte of plane b. */
static inline void transpose_bytes(Line *planes, size_t piece) {
    static const uint32_t masks[] = {[1] = 0x55555555, [2] = 0x33333333, [4] = 0x0f0f0f0f};
#pragma GCC unroll 3
    for (unsigned step = 1; step < BYTE_BITS; step *= 2) {
#pragma GCC unroll 8
        for (unsigned plane = 0; plane < BYTE_BITS; plane++) {
            if (plane & step)
                continue;
            Words *low = &planes[plane].pieces[piece];
            Words *high = &planes[plane + step].pieces[piece];
            Words changes = (*low >> step ^ *high) & masks[step];
            *high ^= changes;
            *low ^= changes << step;
        }
    }
}

INLINED void write_bytes(Line *planes, unsigned byte_count, TkColumnPlan plan, uint32_t *sums) {
    for (size_t piece = 0; piece < PIECES; piece++) {
        for (size_t byte = 0; byte < byte_count; byte++)
            transpose_bytes(planes + byte * BYTE_BITS, piece);
        for (size_t low_bit = 0; low_bit < BYTE_BITS; low_bit++) {
#pragma GCC unroll 4
            for (unsigned shift = 0; shift < WORD_BITS; shift += BYTE_BITS) {
                Words counts = {0};
                for (unsigned lowest = 0; lowest < byte_count * BYTE_BITS; lowest += BYTE_BITS)
                    counts |= (planes[lowest + low_bit].pieces[piece] >> shift & UINT8_MAX)
                              << lowest;
                counts = counts * plan.unit + plan.base;
                memcpy(sums + (shift + low_bit) * TK_COLUMN_WORDS + piece * PIECE_WORDS, &counts,
                       sizeof counts);
            }
        }
    }
}

/* The usual sizes get loops of their own. */
static void write_sums(Line *planes, unsigned plane_count, TkColumnPlan plan, uint32_t *sums) {
    unsigned byte_count = (plane_count + BYTE_BITS - 1) / BYTE_BITS;
    if (byte_count == 1)
        write_bytes(planes, 1, plan, sums);
    else if (byte_count == 2)
        write_bytes(planes, 2, plan, sums);
    else
        write_bytes(planes, byte_count, plan, sums);
}

INLINED bool has_bits(Masks masks) {
    int64_t bits = 0;
    for (size_t lane = 0; lane < LANES; lane++)
        bits |= masks[lane];
    return bits != 0;
}

/* Whether any count is at least `least`, which fits in the planes. */
INLINED bool any_reaches(const Line *planes, unsigned plane_count, uint64_t least) {
    Line reaches;
    memset(&reaches, UINT8_MAX, sizeof reaches);
    for (unsigned level = 0; level < plane_count; level++) {
        Words is_optional = (Words){0} + (uint32_t)((least >> level & 1) - 1);
#pragma GCC unroll 4
        for (size_t piece = 0; piece < PIECES; piece++) {
            Words digit = planes[level].pieces[piece];
            Words *so_far = &reaches.pieces[piece];
            *so_far = (*so_far & digit) | ((*so_far | digit) & is_optional);
        }
    }
    Words any = {0};
#pragma GCC unroll 4
    for (size_t piece = 0; piece < PIECES; piece++)
        any |= reaches.pieces[piece];
    return has_bits((Masks)any);
}

static bool count_columns(const TkColumn *panel, TkColumnPlan plan, uint32_t slack,
                          uint32_t *results) {
    Sums sums;
    unsigned cleared = 0;
    unsigned plane_count = 0;
    uint64_t waiting = 0;
    uint64_t largest_sum = 0;
    for (size_t index = 0; index < plan.group_count; index++) {
        const TkColumnGroup *group = &plan.groups[index];
        largest_sum += (uint64_t)group->size << group->level;
        while (largest_sum >> plane_count)
            plane_count++;
        for (; cleared < plane_count || cleared < group->level + TREE_LEVELS;
             cleared += BYTE_BITS) {
#pragma GCC unroll 8
            for (unsigned level = 0; level < BYTE_BITS; level++)
                sums.planes[cleared + level] = (Line){0};
        }
        if (plan.fetch)
            __builtin_prefetch(plan.fetch + index, 0, 2);
        waiting = add_group(&sums, plane_count, waiting, panel, group);
        /* A check costs half a group, so later ones come further apart. */
        bool checks =
            index < EAGER_CHECKS || index % EAGER_CHECKS == 0 || index + 1 == plan.group_count;
        if (largest_sum <= slack || !checks)
            continue;
        add_carries(&sums, plane_count, waiting);
        waiting = 0;
        if (!any_reaches(sums.planes, plane_count, largest_sum - slack))
            return false;
    }
    add_carries(&sums, plane_count, waiting);
    write_sums(sums.planes, plane_count, plan, results);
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

static size_t first_within(double most, const double *values, size_t count) {
    const size_t step = 4 * (size_t)LANES;
    size_t index = 0;
    for (; index + step <= count; index += step) {
        Masks within = {0};
#pragma GCC unroll 4
        for (size_t lane = 0; lane < step; lane += LANES) {
            Reals some;
            memcpy(&some, values + index + lane, sizeof some);
            within |= some <= most;
        }
        if (has_bits(within))
            break;
    }
    while (index < count && values[index] > most)
        index++;
    return index;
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
    { name, count_columns, add_weights, jaccard, first_within, spread, excess }
