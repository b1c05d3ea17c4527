#include "measure/search/scan.h"

enum {
    RARITY_CLASSES = 32,
    PANELS_AT_A_TIME = 32,
};

/* In nanoseconds. */
#define TIME_OF_START 25.0 /* for each element */
#define TIME_OF_PANEL 10.0
#define TIME_OF_LIST 2.0 /* in each panel */
#define TIME_OF_POSTING 1.0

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
    guint32 *least_lacks; /* for each panel: the weight that is known to be missing there */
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

static guint32 *read_summaries(const TkIndex *index, const Row *row, guint32 column_weight) {
    guint count = tk_index_panel_count(index);
    guint32 *lacks = g_new0(guint32, count + TK_PANEL_TESTS);
    for (guint first = 0; count > 1 && first < count; first += TK_PANEL_TESTS)
        tk_kernels()->count_columns(tk_index_summary(index, first),
                                    tk_index_plan(index, row->groups), G_MAXUINT32, lacks + first);
    for (guint panel = 0; count > 1 && panel < count; panel++)
        lacks[panel] =
            index->shrunk->universal_weight + row->unheld_weight + column_weight - lacks[panel];
    return lacks;
}

static Row prepare_row(const TkIndex *index, TkHolding elements, guint32 limit) {
    g_autofree guint32 *sorted = sort_by_rarity(index, elements);
    Row row = {limit, 0, tk_index_group_columns(index, (TkHolding){sorted, elements.count}),
               g_array_new(FALSE, FALSE, sizeof(List))};
    order_groups(index, row.groups);
    guint32 column_weight = 0;
    for (guint place = 0; place < elements.count; place++) {
        guint32 element = sorted[place];
        List list = {tk_index_list(index, element), index->shrunk->weights[element]};
        if (list.all.count > 0)
            g_array_append_val(row.lists, list);
        else if (index->counts[element] == 0)
            row.unheld_weight += list.weight;
        else
            column_weight += list.weight;
    }
    row.least_lacks = read_summaries(index, &row, column_weight);
    return row;
}

static void clear_row(Row *row) {
    g_array_unref(row->groups);
    g_array_unref(row->lists);
    g_free(row->least_lacks);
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

/* `lacked` is from move_lists(). */
static gboolean share_with_panel(const TkIndex *index, const Row *row, guint first, guint32 lacked,
                                 guint32 *shared) {
    if (!tk_kernels()->count_columns(tk_index_panel(index, first),
                                     tk_index_plan(index, row->groups),
                                     (row->limit - lacked) / index->shrunk->unit, shared))
        return FALSE;
    for (guint number = 0; number < row->lists->len; number++) {
        List list = g_array_index(row->lists, List, number);
        for (guint next = list.start; next < list.end; next++)
            shared[list.all.tests[next] - first] += list.weight;
    }
    return TRUE;
}

static void scan_panel(const TkIndex *index, Row *rows, guint row, guint panel,
                       const TkScanVisitor *visitor) {
    Row *own = &rows[row];
    guint first = panel * TK_PANEL_TESTS;
    guint32 lacked = move_lists(own, first);
    guint32 least = lacked + MAX(own->least_lacks[panel], own->unheld_weight) - own->unheld_weight;
    guint32 shared[TK_PANEL_TESTS];
    if (least <= own->limit && visitor->wants(row, panel, least, visitor->data) &&
        share_with_panel(index, own, first, lacked, shared))
        own->limit = visitor->visit(row, first, MIN(TK_PANEL_TESTS, index->size - first), shared,
                                    visitor->data);
}

static void scan_panels(const TkIndex *index, Row *rows, guint row_count, guint start, guint end,
                        const TkScanVisitor *visitor) {
    for (guint row = 0; row < row_count; row++) {
        for (guint number = 0; number < rows[row].lists->len; number++)
            g_array_index(rows[row].lists, List, number).end = 0;
    }
    /* A few panels at a time: they stay in the cache, and most are skipped in a tight loop. */
    for (; start < end; start += PANELS_AT_A_TIME) {
        for (guint row = 0; row < row_count; row++) {
            const guint32 *lacks = rows[row].least_lacks;
            for (guint panel = start; panel < MIN(start + PANELS_AT_A_TIME, end); panel++) {
                if (G_UNLIKELY(lacks[panel] <= rows[row].limit))
                    scan_panel(index, rows, row, panel, visitor);
            }
        }
    }
}

void tk_scan(const TkIndex *index, TkTests rows, const guint32 *limits, guint start,
             TkScanVisitor visitor) {
    guint panel_count = tk_index_panel_count(index);
    Row prepared[TK_TILE_ROWS];
    for (guint row = 0; row < rows.count; row++)
        prepared[row] = prepare_row(index, index->shrunk->rows[rows.tests[row]], limits[row]);
    guint middle = (start - MIN(start, TK_PANEL_TESTS / 2)) / TK_PANEL_TESTS;
    scan_panels(index, prepared, rows.count, middle, panel_count, &visitor);
    scan_panels(index, prepared, rows.count, 0, middle, &visitor);
    for (guint row = 0; row < rows.count; row++)
        clear_row(&prepared[row]);
}

double tk_scan_time(const TkIndex *index, guint test) {
    TkHolding row = index->shrunk->rows[test];
    gsize lists = 0;
    gsize postings = 0;
    for (guint place = 0; place < row.count; place++) {
        guint count = tk_index_list(index, row.elements[place]).count;
        lists += count > 0;
        postings += count;
    }
    return TIME_OF_START * row.count + TIME_OF_POSTING * (double)postings +
           (TIME_OF_PANEL + TIME_OF_LIST * (double)lists) * index->size / TK_PANEL_TESTS;
}
