#include "measure/scan.h"

#include "suite/memory.h"

enum {
    RARITY_CLASSES = 32,
    /* From so many rows and panels on, what the rows have in common is tried first. */
    FEWEST_FOR_CORE = 4,
};

/* In nanoseconds. */
#define TIME_OF_START 25.0 /* for each element */
#define TIME_OF_PANEL 40.0
#define TIME_OF_LIST 2.0 /* in each panel */
#define TIME_OF_HOLDER 1.0

typedef struct {
    TkTests all;
    guint32 weight;
    guint start; /* of the part that lies in the panel at hand */
    guint end;
} List;

typedef struct {
    guint32 limit;
    guint32 total;
    guint32 unheld_weight; /* which no member has */
    GArray *groups;
    GArray *lists;
} Row;

/* Brings first the groups of which a member will probably lack most. */
static void order_groups(const TkIndex *index, GArray *array) {
    TkColumnGroup *groups = (void *)array->data;
    g_autofree double *lacks = g_new0(double, array->len + 1);
    for (guint next = 0; next < array->len; next++) {
        TkColumnGroup group = groups[next];
        double lack = 0;
        for (guint place = 0; place < group.size; place++)
            lack += index->size - index->counts[index->column_elements[group.columns[place]]];
        lack *= 1U << group.level;
        guint position = next;
        for (; position > 0 && lacks[position - 1] < lack; position--) {
            groups[position] = groups[position - 1];
            lacks[position] = lacks[position - 1];
        }
        groups[position] = group;
        lacks[position] = lack;
    }
}

static guint rarity_class(const TkIndex *index, guint32 element, guint64 scale) {
    return (guint)(index->counts[element] * scale >> 32);
}

/* Roughly the rarest first, by a counting sort. The caller frees them. */
static guint32 *sort_by_rarity(const TkIndex *index, TkHolding row) {
    guint64 scale = ((guint64)RARITY_CLASSES << 32) / (index->size + 1);
    guint starts[RARITY_CLASSES + 1] = {0};
    for (guint place = 0; place < row.count; place++)
        starts[rarity_class(index, row.elements[place], scale) + 1]++;
    for (guint rank = 1; rank < RARITY_CLASSES; rank++)
        starts[rank] += starts[rank - 1];
    guint32 *sorted = g_new0(guint32, row.count + 1);
    for (guint place = 0; place < row.count; place++)
        sorted[starts[rarity_class(index, row.elements[place], scale)]++] = row.elements[place];
    return sorted;
}

static Row prepare_row(const TkIndex *index, TkHolding elements, guint32 limit) {
    g_autofree guint32 *sorted = sort_by_rarity(index, elements);
    Row row = {limit, index->shrunk->universal_weight, 0,
               tk_index_group_columns(index, (TkHolding){sorted, elements.count}),
               g_array_new(FALSE, FALSE, sizeof(List))};
    order_groups(index, row.groups);
    for (guint place = 0; place < elements.count; place++) {
        guint32 element = sorted[place];
        List list = {tk_index_list(index, element), index->shrunk->weights[element]};
        row.total += list.weight;
        if (list.all.count > 0)
            g_array_append_val(row.lists, list);
        else if (index->counts[element] == 0)
            row.unheld_weight += list.weight;
    }
    return row;
}

static void clear_row(Row *row) {
    g_array_unref(row->groups);
    g_array_unref(row->lists);
}

static Row prepare_core(const TkIndex *index, TkTests rows) {
    guint32 *holders = tk_borrow_zeros(tk_elements_count(index->shrunk->elements));
    TkHolding core = {g_new(guint32, index->shrunk->rows[rows.tests[0]].count + 1)};
    for (guint row = 0; row < rows.count; row++) {
        TkHolding own = index->shrunk->rows[rows.tests[row]];
        for (guint place = 0; place < own.count; place++) {
            if (++holders[own.elements[place]] == rows.count)
                core.elements[core.count++] = own.elements[place];
        }
    }
    for (guint row = 0; row < rows.count; row++) {
        TkHolding own = index->shrunk->rows[rows.tests[row]];
        for (guint place = 0; place < own.count; place++)
            holders[own.elements[place]] = 0;
    }
    Row prepared = prepare_row(index, core, 0);
    g_free(core.elements);
    return prepared;
}

/* Moves on to the panel that starts at `first`. Returns the weight that none of its members has. */
static guint32 move_lists(Row *row, guint first) {
    guint32 lacked = row->unheld_weight;
    for (guint number = 0; number < row->lists->len; number++) {
        List *list = &g_array_index(row->lists, List, number);
        const guint *members = list->all.tests;
        if (list->end < list->all.count && members[list->end] < first)
            list->end = list->all.count - tk_tests_from(list->all, first).count;
        list->start = list->end;
        while (list->end < list->all.count && members[list->end] < first + TK_PANEL_TESTS)
            list->end++;
        lacked += list->start == list->end ? list->weight : 0;
    }
    return lacked;
}

static gboolean share_with_panel(const TkIndex *index, Row *row, guint first, guint32 *shared) {
    guint32 lacked = move_lists(row, first);
    if (lacked > row->limit || !tk_kernels()->count_columns(
                                   tk_index_panel(index, first), tk_index_plan(index, row->groups),
                                   (row->limit - lacked) / index->shrunk->unit, shared))
        return FALSE;
    for (guint number = 0; number < row->lists->len; number++) {
        List list = g_array_index(row->lists, List, number);
        for (guint next = list.start; next < list.end; next++)
            shared[list.all.tests[next] - first] += list.weight;
    }
    return TRUE;
}

/* What a member lacks of the core, it lacks of every row. */
static guint32 least_lack(const TkIndex *index, Row *core, const Row *rows, guint row_count,
                          guint first) {
    core->limit = 0;
    for (guint row = 0; row < row_count; row++)
        core->limit = MAX(core->limit, rows[row].limit);
    guint32 shared[TK_PANEL_TESTS];
    if (!share_with_panel(index, core, first, shared))
        return G_MAXUINT32;
    guint32 most = 0;
    for (guint member = 0; member < TK_PANEL_TESTS; member++)
        most = MAX(most, shared[member]);
    return core->total - most;
}

static void rewind_lists(Row *row) {
    for (guint number = 0; number < row->lists->len; number++)
        g_array_index(row->lists, List, number).end = 0;
}

void tk_scan(const TkIndex *index, TkTests rows, const guint32 *limits, guint start,
             TkScanVisitor visit, gpointer data) {
    guint panel_count = (index->size + TK_PANEL_TESTS - 1) / TK_PANEL_TESTS;
    gboolean has_core = rows.count >= FEWEST_FOR_CORE && panel_count >= FEWEST_FOR_CORE;
    Row prepared[TK_TILE_ROWS + 1];
    for (guint row = 0; row < rows.count; row++)
        prepared[row] = prepare_row(index, index->shrunk->rows[rows.tests[row]], limits[row]);
    if (has_core)
        prepared[rows.count] = prepare_core(index, rows);
    for (guint step = 0; step < panel_count; step++) {
        guint first = (start / TK_PANEL_TESTS + step) % panel_count * TK_PANEL_TESTS;
        for (guint row = 0; first == 0 && row < rows.count + has_core; row++)
            rewind_lists(&prepared[row]);
        guint32 lack =
            has_core ? least_lack(index, &prepared[rows.count], prepared, rows.count, first) : 0;
        for (guint row = 0; row < rows.count; row++) {
            guint32 shared[TK_PANEL_TESTS];
            if (lack <= prepared[row].limit &&
                share_with_panel(index, &prepared[row], first, shared))
                prepared[row].limit =
                    visit(row, first, MIN(TK_PANEL_TESTS, index->size - first), shared, data);
        }
    }
    for (guint row = 0; row < rows.count + has_core; row++)
        clear_row(&prepared[row]);
}

double tk_scan_time(const TkIndex *index, guint test) {
    TkHolding row = index->shrunk->rows[test];
    gsize lists = 0;
    gsize holders = 0;
    for (guint place = 0; place < row.count; place++) {
        guint count = tk_index_list(index, row.elements[place]).count;
        lists += count > 0;
        holders += count;
    }
    return TIME_OF_START * row.count + TIME_OF_HOLDER * (double)holders +
           (TIME_OF_PANEL + TIME_OF_LIST * (double)lists) * index->size / TK_PANEL_TESTS;
}
