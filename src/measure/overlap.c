#include "measure/overlap.h"

#include "suite/memory.h"

#include <string.h>

enum {
    WEIGHT_BITS = 32
};

/* In nanoseconds. */
#define TIME_OF_COLUMN 1.5 /* in one panel */
#define TIME_OF_HOLDER 1.0
#define TIME_OF_SUM 0.7
#define TIME_OF_LOOKUP 0.6
#define TIME_OF_FETCH 80.0 /* of a row from far away */

static guint32 common_divisor(guint32 first, guint32 second) {
    return second == 0 ? first : common_divisor(second, first % second);
}

static void weigh_leaders(TkOverlap *overlap) {
    const TkHolders *holders = overlap->holders;
    for (guint32 element = 0; element < tk_elements_count(overlap->elements); element++) {
        guint32 *sum = tk_holders_are_all(holders, element)
                           ? &overlap->universal_weight
                           : &overlap->weights[holders->leaders[element]];
        *sum += tk_elements_weight(overlap->elements, element);
    }
    for (guint32 element = 0; element < tk_elements_count(overlap->elements); element++) {
        if (holders->columns[element] != TK_NO_COLUMN)
            overlap->unit = common_divisor(overlap->unit, overlap->weights[element]);
    }
    overlap->unit = MAX(overlap->unit, 1);
}

static void make_row(TkOverlap *overlap, guint test) {
    TkHolding all = overlap->elements->of_test[test];
    guint32 total = overlap->universal_weight;
    guint count = 0;
    for (guint index = 0; index < all.count; index++) {
        total += overlap->weights[all.elements[index]];
        count += overlap->weights[all.elements[index]] > 0;
    }
    overlap->totals[test] = total;
    TkHolding *row = &overlap->rows[test];
    if (2 * count >= all.count) {
        *row = all;
        return;
    }
    *row = (TkHolding){g_new(guint32, count + 1)};
    for (guint index = 0; index < all.count; index++) {
        row->elements[row->count] = all.elements[index];
        row->count += overlap->weights[all.elements[index]] > 0;
    }
}

TkOverlap *tk_overlap_new(const TkElements *elements) {
    TkOverlap *overlap = g_new(TkOverlap, 1);
    *overlap = (TkOverlap){
        elements, tk_holders_new(elements), g_new0(guint32, tk_elements_count(elements) + 1),
        .totals = g_new(guint32, elements->test_count), g_new(TkHolding, elements->test_count)};
    weigh_leaders(overlap);
#pragma omp parallel for if (tk_elements_want_threads(elements))
    for (guint test = 0; test < elements->test_count; test++)
        make_row(overlap, test);
    for (guint test = 0; test < elements->test_count; test++)
        overlap->mean_row_length += (double)overlap->rows[test].count / elements->test_count;
    return overlap;
}

void tk_overlap_free(TkOverlap *overlap) {
    for (guint test = 0; test < overlap->elements->test_count; test++) {
        if (overlap->rows[test].elements != overlap->elements->of_test[test].elements)
            g_free(overlap->rows[test].elements);
    }
    g_free(overlap->rows);
    g_free(overlap->totals);
    g_free(overlap->weights);
    tk_holders_free(overlap->holders);
    g_free(overlap);
}

/* A test's columns as TkColumnGroup rows: each once for each bit of its weight. */
static GArray *group_columns(const TkOverlap *overlap, guint test) {
    GArray *groups = g_array_new(FALSE, FALSE, sizeof(TkColumnGroup));
    TkColumnGroup open[WEIGHT_BITS] = {0};
    guint sizes[WEIGHT_BITS] = {0};
    TkHolding row = overlap->rows[test];
    for (guint index = 0; index < row.count; index++) {
        guint32 column = overlap->holders->columns[row.elements[index]];
        if (column == TK_NO_COLUMN)
            continue;
        for (guint32 bits = overlap->weights[row.elements[index]] / overlap->unit; bits;
             bits &= bits - 1) {
            guint level = __builtin_ctz(bits);
            open[level].level = level;
            open[level].columns[sizes[level]++] = column;
            if (sizes[level] < TK_GROUP_COLUMNS)
                continue;
            g_array_append_val(groups, open[level]);
            open[level] = (TkColumnGroup){0};
            sizes[level] = 0;
        }
    }
    for (guint level = 0; level < WEIGHT_BITS; level++) {
        if (sizes[level] > 0)
            g_array_append_val(groups, open[level]);
    }
    return groups;
}

static void add_lists(const TkOverlap *overlap, guint test, guint first, guint count,
                      guint32 *shared) {
    TkHolding row = overlap->rows[test];
    for (guint index = 0; index < row.count; index++) {
        guint32 element = row.elements[index];
        guint32 weight = overlap->weights[element];
        if (weight == 0 || overlap->holders->columns[element] != TK_NO_COLUMN)
            continue;
        TkTests holders = tk_holders_of(overlap->holders, element, first, NULL);
        for (guint place = 0; place < holders.count && holders.tests[place] - first < count;
             place++)
            shared[holders.tests[place] - first] += weight;
    }
}

static void share_with_run(const TkOverlap *overlap, TkTests rows, guint first, guint count,
                           guint32 *shared) {
    const TkKernels *kernels = tk_kernels();
    g_autoptr(GPtrArray) groups = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (guint row = 0; row < rows.count; row++)
        g_ptr_array_add(groups, group_columns(overlap, rows.tests[row]));
    for (guint done = 0, length = 0; done < count; done += length) {
        guint skipped = (first + done) % TK_PANEL_TESTS;
        length = MIN(TK_PANEL_TESTS - skipped, count - done);
        for (gsize row = 0; row < rows.count; row++) {
            const GArray *own = groups->pdata[row];
            guint32 sums[TK_PANEL_TESTS];
            kernels->count_columns(tk_holders_panel(overlap->holders, first + done),
                                   (const void *)own->data, own->len, overlap->universal_weight,
                                   overlap->unit, sums);
            memcpy(shared + row * count + done, sums + skipped, length * sizeof *sums);
        }
    }
    for (gsize row = 0; row < rows.count; row++)
        add_lists(overlap, rows.tests[row], first, count, shared + row * count);
}

static void share_by_pairs(const TkOverlap *overlap, guint test, TkTests others, guint32 *shared) {
    guint32 *own_weights = tk_borrow_zeros(tk_elements_count(overlap->elements));
    TkHolding own = overlap->rows[test];
    for (guint index = 0; index < own.count; index++)
        own_weights[own.elements[index]] = overlap->weights[own.elements[index]];
    for (guint position = 0; position < others.count; position++) {
        TkHolding theirs = overlap->rows[others.tests[position]];
        __builtin_prefetch(
            overlap->rows[others.tests[MIN(position + 1, others.count - 1)]].elements);
        guint32 sum = overlap->universal_weight;
#pragma GCC unroll 8
        for (guint index = 0; index < theirs.count; index++)
            sum += own_weights[theirs.elements[index]];
        shared[position] = sum;
    }
    for (guint index = 0; index < own.count; index++)
        own_weights[own.elements[index]] = 0;
}

double tk_overlap_time_of_run(const TkOverlap *overlap, guint test, guint count) {
    double columns = 0;
    double holders = 0;
    TkHolding row = overlap->rows[test];
    for (guint index = 0; index < row.count; index++) {
        const gsize *list = &overlap->holders->first_listed[row.elements[index]];
        columns += overlap->holders->columns[row.elements[index]] != TK_NO_COLUMN;
        holders += (double)(list[1] - list[0]);
    }
    return (count + TK_PANEL_TESTS) * (TIME_OF_SUM + TIME_OF_COLUMN * columns / TK_PANEL_TESTS +
                                       TIME_OF_HOLDER * holders / overlap->elements->test_count);
}

double tk_overlap_time_of_pairs(const TkOverlap *overlap, guint count) {
    return count * (TIME_OF_FETCH + TIME_OF_LOOKUP * overlap->mean_row_length);
}

void tk_overlap_tile(const TkOverlap *overlap, TkTests rows, TkTests others, guint32 *shared) {
    if (rows.count == 0 || others.count == 0)
        return;
    guint first = others.tests[0];
    guint span = others.tests[others.count - 1] - first + 1;
    if (tk_overlap_time_of_pairs(overlap, others.count) <
        tk_overlap_time_of_run(overlap, rows.tests[0], span)) {
        for (gsize row = 0; row < rows.count; row++)
            share_by_pairs(overlap, rows.tests[row], others, shared + row * others.count);
    } else if (tk_tests_are_a_run(others)) {
        share_with_run(overlap, rows, first, span, shared);
    } else {
        g_autofree guint32 *run = g_new(guint32, (gsize)rows.count * span);
        share_with_run(overlap, rows, first, span, run);
        for (gsize row = 0; row < rows.count; row++) {
            for (guint position = 0; position < others.count; position++)
                *shared++ = run[row * span + others.tests[position] - first];
        }
    }
}

void tk_overlap_row(const TkOverlap *overlap, guint test, guint32 *shared) {
    share_with_run(overlap, (TkTests){&test, 1}, 0, overlap->elements->test_count, shared);
}
