/* The innermost loops of comparing tests, once for each instruction set. All sets give the same
 * bits, so a result does not depend on the machine. Only libc is used, so that they can be built
 * and tested for another processor on their own. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    TK_PANEL_TESTS = 512,
    TK_COLUMN_WORDS = 16,
    TK_GROUP_COLUMNS = 16,
    TK_WEIGHT_LANES = 16,
    TK_MOST_LANES = 8, /* doubles in the widest vector */
};

/* Which of a panel's tests hold one element: a cache line. */
typedef struct {
    _Alignas(64) uint32_t words[TK_COLUMN_WORDS];
} TkColumn;

/* In this order, one bit of every word gives neighbouring tests. */
static inline void tk_column_add(TkColumn *column, unsigned test) {
    column->words[test % TK_COLUMN_WORDS] |= UINT32_C(1) << test / TK_COLUMN_WORDS;
}

/* Columns of a panel that each count 2^level. Empty columns fill a group up. */
typedef struct {
    uint32_t level;
    uint32_t size; /* without those */
    uint32_t columns[TK_GROUP_COLUMNS];
} TkColumnGroup;

/* One test's columns. Its sum with another is `base`, and `unit` for each count. */
typedef struct {
    const TkColumnGroup *groups;
    size_t group_count;
    uint32_t base;
    uint32_t unit;
    const TkColumn *fetch; /* NULL, or columns to bring into the cache: one for each group */
} TkColumnPlan;

/* The weights that several tests give one element. */
typedef struct {
    uint32_t of_test[TK_WEIGHT_LANES];
} TkWeightLanes;

/* Sparse vectors side by side: a row of `width` doubles for each slot, and a lane for each vector.
 * `width` is a multiple of TK_MOST_LANES, of which the first `count` are wanted. */
typedef struct {
    const double *table;
    size_t width;
    size_t count;
} TkLanes;

/* One more vector, with the slot for each of its values. */
typedef struct {
    const uint32_t *slots;
    const double *values;
    size_t count;
} TkSlotted;

/* For each lane, sums a term over the values of `other` in their order, and counts those of them
 * for which the lane has 0. Both results have room for the whole width. */
typedef void (*TkLaneKernel)(TkLanes lanes, TkSlotted other, double *sums, double *absent);

typedef struct {
    const char *name;
    /* The sum for each of the panel's tests; none may pass 2^32. Returns false instead, as soon as
     * it can, if each of them misses more than `slack` counts. */
    bool (*count_columns)(const TkColumn *panel, TkColumnPlan plan, uint32_t slack, uint32_t *sums);
    /* The sum of table[slots[element]] over some elements. */
    TkWeightLanes (*add_weights)(const TkWeightLanes *table, const uint32_t *slots,
                                 const uint32_t *elements, size_t count);
    /* The Jaccard distances from a set of size `own`. No union may reach 2^31. */
    void (*jaccard)(uint32_t own, const uint32_t *sizes, const uint32_t *shared, size_t count,
                    double *distances);
    /* The position of the first value that is at most `most`, or else `count`. */
    size_t (*first_within)(double most, const double *values, size_t count);
    TkLaneKernel spread; /* ((lane - value) / (lane + value))^2; values are positive */
    TkLaneKernel excess; /* value - min(value, lane) */
} TkKernels;

extern const TkKernels tk_kernels_baseline;
extern const TkKernels tk_kernels_avx2;
extern const TkKernels tk_kernels_avx512;

/* The sets that this processor can run, the fastest first; NULL past the last. */
const TkKernels *tk_kernels_usable(size_t index);
/* The fastest, unless another was chosen. */
const TkKernels *tk_kernels(void);
/* False if no usable set has that name. */
bool tk_kernels_choose(const char *name);
