#include "measure/scan.h"

#include "measure/rarity.h"

enum {
    SORTED_ELEMENTS = 48
};

/* In nanoseconds. */
#define TIME_OF_START 25.0 /* for each element */
#define TIME_OF_PANEL 100.0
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
    guint32 unheld_weight; /* which no member has */
    GArray *groups;
    GArray *lists;
} Row;

static Row prepare_row(const TkIndex *index, guint test, guint32 limit) {
    g_auto(TkRarest) rarest = tk_rarest_start(index, test);
    while (rarest.left > 0 && rarest.taken.count < SORTED_ELEMENTS)
        tk_rarest_take(&rarest);
    tk_rarest_take_rest(&rarest);
    Row row = {limit, 0, tk_index_group_columns(index, rarest.taken),
               g_array_new(FALSE, FALSE, sizeof(List))};
    for (guint place = 0; place < rarest.taken.count; place++) {
        guint32 element = rarest.taken.elements[place];
        List list = {tk_index_list(index, element), index->shrunk->weights[element]};
        if (list.all.count > 0)
            g_array_append_val(row.lists, list);
        else if (index->counts[element] == 0)
            row.unheld_weight += list.weight;
    }
    return row;
}

/* Moves on to the panel that ends at `end`. Returns the weight that none of its members has. */
static guint32 advance_lists(Row *row, guint end) {
    guint32 lacked = row->unheld_weight;
    for (guint number = 0; number < row->lists->len; number++) {
        List *list = &g_array_index(row->lists, List, number);
        list->start = list->end;
        while (list->end < list->all.count && list->all.tests[list->end] < end)
            list->end++;
        lacked += list->start == list->end ? list->weight : 0;
    }
    return lacked;
}

static gboolean share_with_panel(const TkIndex *index, Row *row, guint first, guint32 *shared) {
    guint32 lacked = advance_lists(row, first + TK_PANEL_TESTS);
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

static void rewind_lists(Row *row, guint first) {
    for (guint number = 0; number < row->lists->len; number++) {
        List *list = &g_array_index(row->lists, List, number);
        list->end = list->all.count - tk_tests_from(list->all, first).count;
    }
}

void tk_scan(const TkIndex *index, TkTests rows, const guint32 *limits, guint start,
             TkScanVisitor visit, gpointer data) {
    Row prepared[TK_TILE_ROWS];
    for (guint row = 0; row < rows.count; row++)
        prepared[row] = prepare_row(index, rows.tests[row], limits[row]);
    guint panel_count = (index->size + TK_PANEL_TESTS - 1) / TK_PANEL_TESTS;
    for (guint step = 0; step < panel_count; step++) {
        guint first = (start / TK_PANEL_TESTS + step) % panel_count * TK_PANEL_TESTS;
        for (guint row = 0; row < rows.count; row++) {
            guint32 shared[TK_PANEL_TESTS];
            if (step == 0 || first == 0)
                rewind_lists(&prepared[row], first);
            if (share_with_panel(index, &prepared[row], first, shared))
                prepared[row].limit =
                    visit(row, first, MIN(TK_PANEL_TESTS, index->size - first), shared, data);
        }
    }
    for (guint row = 0; row < rows.count; row++) {
        g_array_unref(prepared[row].groups);
        g_array_unref(prepared[row].lists);
    }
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
