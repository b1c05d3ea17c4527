#include "measure/search/tiles.h"

#include "util/memory.h"

#include <string.h>

/* In nanoseconds. */
#define TIME_OF_COLUMN 1.5 /* in one panel */
#define TIME_OF_PLAN 4.0   /* for each column */
#define TIME_OF_LIST 200.0 /* to find the place in one */
#define TIME_OF_POSTING 1.0
#define TIME_OF_SUM 0.7
#define TIME_OF_LOOKUP 0.6
#define TIME_OF_FETCH 80.0 /* of a row from far away */

static void add_lists(const TkIndex *index, guint test, guint first, guint count, guint32 *shared) {
    TkHolding row = index->shrunk->rows[test];
    for (guint place = 0; place < row.count; place++) {
        guint32 weight = index->shrunk->weights[row.elements[place]];
        TkTests list = tk_tests_from(tk_index_list(index, row.elements[place]), first);
        for (guint next = 0; next < list.count && list.tests[next] - first < count; next++)
            shared[list.tests[next] - first] += weight;
    }
}

void tk_tile_run(const TkIndex *index, TkTests rows, guint first, guint count, guint32 *shared) {
    const TkKernels *kernels = tk_kernels();
    g_autoptr(GPtrArray) groups = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    gsize group_count = 0;
    for (guint row = 0; row < rows.count; row++) {
        GArray *own = tk_index_group_columns(index, index->shrunk->rows[rows.tests[row]]);
        group_count += own->len;
        g_ptr_array_add(groups, own);
    }
    /* Rows that use most of a panel fetch the next one between them, while they count. */
    gboolean fetches = 2 * group_count >= index->column_count;
    for (guint done = 0, length = 0; done < count; done += length) {
        guint skipped = (first + done) % TK_PANEL_TESTS;
        length = MIN(TK_PANEL_TESTS - skipped, count - done);
        const TkColumn *panel = tk_index_panel(index, first + done);
        gsize fetched = fetches && done + length < count ? 0 : index->column_count;
        for (gsize row = 0; row < rows.count; row++) {
            guint32 part[TK_PANEL_TESTS];
            guint32 *sums = shared + row * count + done;
            TkColumnPlan plan = tk_index_plan(index, groups->pdata[row]);
            if (fetched + plan.group_count <= index->column_count)
                plan.fetch = panel + index->column_count + fetched;
            fetched += plan.group_count;
            kernels->count_columns(panel, plan, G_MAXUINT32, length < TK_PANEL_TESTS ? part : sums);
            if (length < TK_PANEL_TESTS)
                memcpy(sums, part + skipped, length * sizeof *sums);
        }
    }
    for (gsize row = 0;
         index->first_listed[tk_elements_count(index->shrunk->elements)] > 0 && row < rows.count;
         row++)
        add_lists(index, rows.tests[row], first, count, shared + row * count);
}

/* Rows lie anywhere in memory, so the next is asked for while this one is used. */
static TkHolding fetch_row(const TkIndex *index, TkTests members, guint position) {
    const guint line_elements = 16;
    __builtin_prefetch(&index->rows[members.tests[MIN(position + 4, members.count - 1)]]);
    TkHolding next = index->rows[members.tests[MIN(position + 1, members.count - 1)]];
    for (guint place = 0; place < MIN(next.count, 8 * line_elements); place += line_elements)
        __builtin_prefetch(next.elements + place);
    return index->rows[members.tests[position]];
}

static void share_one(const TkIndex *index, guint test, TkTests members, guint32 *shared) {
    const TkShrunk *shrunk = index->shrunk;
    guint32 *own_weights = tk_borrow_zeros(tk_elements_count(shrunk->elements));
    TkHolding own = shrunk->rows[test];
    for (guint place = 0; place < own.count; place++)
        own_weights[own.elements[place]] = shrunk->weights[own.elements[place]];
    for (guint position = 0; position < members.count; position++) {
        TkHolding theirs = fetch_row(index, members, position);
        guint32 sum = shrunk->universal_weight;
#pragma GCC unroll 8
        for (guint place = 0; place < theirs.count; place++)
            sum += own_weights[theirs.elements[place]];
        shared[position] = sum;
    }
    for (guint place = 0; place < own.count; place++)
        own_weights[own.elements[place]] = 0;
}

/* For up to TK_WEIGHT_LANES rows, in one pass over each member's elements. */
static void share_several(const TkIndex *index, TkTests rows, TkTests members, guint32 *shared) {
    const TkShrunk *shrunk = index->shrunk;
    guint32 *slots = tk_borrow_zeros(tk_elements_count(shrunk->elements));
    g_autoptr(GArray) table = g_array_set_size(g_array_new(FALSE, TRUE, sizeof(TkWeightLanes)), 1);
    for (guint row = 0; row < rows.count; row++) {
        TkHolding own = shrunk->rows[rows.tests[row]];
        for (const guint32 *element = own.elements; own.count-- > 0; element++) {
            if (!slots[*element])
                slots[*element] = g_array_set_size(table, table->len + 1)->len - 1;
            g_array_index(table, TkWeightLanes, slots[*element]).of_test[row] =
                shrunk->weights[*element];
        }
    }
    const TkKernels *kernels = tk_kernels();
    for (guint position = 0; position < members.count; position++) {
        TkHolding theirs = fetch_row(index, members, position);
        TkWeightLanes sums =
            kernels->add_weights((const void *)table->data, slots, theirs.elements, theirs.count);
        for (gsize row = 0; row < rows.count; row++)
            shared[row * members.count + position] = shrunk->universal_weight + sums.of_test[row];
    }
    for (guint row = 0; row < rows.count; row++) {
        TkHolding own = shrunk->rows[rows.tests[row]];
        for (guint place = 0; place < own.count; place++)
            slots[own.elements[place]] = 0;
    }
}

double tk_tile_time_of_run(const TkIndex *index, guint test, guint count) {
    gsize columns = 0;
    gsize lists = 0;
    gsize postings = 0;
    TkHolding row = index->shrunk->rows[test];
    for (guint place = 0; place < row.count; place++) {
        columns += index->columns[row.elements[place]] != TK_NO_COLUMN;
        lists += tk_index_list(index, row.elements[place]).count > 0;
        postings += tk_index_list(index, row.elements[place]).count;
    }
    return TIME_OF_LIST * (double)lists + TIME_OF_PLAN * (double)columns +
           (count + TK_PANEL_TESTS) *
               (TIME_OF_SUM + TIME_OF_COLUMN * (double)columns / TK_PANEL_TESTS +
                TIME_OF_POSTING * (double)postings / index->size);
}

double tk_tile_time_of_pairs(const TkIndex *index, guint count) {
    return count * (TIME_OF_FETCH + TIME_OF_LOOKUP * index->shrunk->mean_row_length);
}

static gboolean prefers_pairs(const TkIndex *index, TkTests rows, TkTests members, guint span) {
    const guint rows_for_the_price_of_one = 8;
    double time =
        tk_tile_time_of_pairs(index, members.count) / MIN(rows.count, rows_for_the_price_of_one);
    return time < tk_tile_time_of_run(index, rows.tests[0], span);
}

void tk_tile(const TkIndex *index, TkTests rows, TkTests members, guint32 *shared) {
    if (rows.count == 0 || members.count == 0)
        return;
    guint first = members.tests[0];
    guint span = members.tests[members.count - 1] - first + 1;
    if (prefers_pairs(index, rows, members, span)) {
        if (rows.count == 1)
            share_one(index, rows.tests[0], members, shared);
        for (guint start = 0; rows.count > 1 && start < rows.count; start += TK_WEIGHT_LANES)
            share_several(index, tk_tests_slice(rows, start, TK_WEIGHT_LANES), members,
                          shared + (gsize)start * members.count);
    } else if (span == members.count) {
        tk_tile_run(index, rows, first, span, shared);
    } else {
        g_autofree guint32 *run = g_new0(guint32, (gsize)rows.count * span);
        tk_tile_run(index, rows, first, span, run);
        for (gsize row = 0; row < rows.count; row++) {
            for (guint position = 0; position < members.count; position++)
                *shared++ = run[row * span + members.tests[position] - first];
        }
    }
}
