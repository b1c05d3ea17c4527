#include "measure/search/index.h"

#include "util/memory.h"
#include "util/stage.h"

#include <string.h>

enum {
    /* A column is as small as a list from one member in 32 on, and as quick from one in 500. */
    LEAST_COMMON_SHARE = 64,
    MOST_COMMON_SHARE = 512,
    WORD_BITS = 32,
};

static void count_postings(TkIndex *index, gboolean are_all) {
    guint32 element_count = tk_elements_count(index->shrunk->elements);
    for (guint member = 0; !are_all && member < index->size; member++) {
        TkHolding row = index->rows[member];
        for (guint place = 0; place < row.count; place++)
            index->counts[row.elements[place]]++;
    }
    const guint32 *counts = are_all ? index->shrunk->counts : index->counts;
    for (guint32 element = 0; element < element_count; element++)
        index->counts[element] =
            tk_shrunk_stands_for_some(index->shrunk, element) ? counts[element] : 0;
}

static guint32 longest_list(const TkIndex *index, guint share) {
    return MAX(index->size, TK_PANEL_TESTS) / share;
}

/* Whether the columns would take at most half of what lists alone would. */
static gboolean can_afford(const TkIndex *index, guint share) {
    double column_bits = 0;
    double list_bits = 0;
    for (guint32 element = 0; element < tk_elements_count(index->shrunk->elements); element++) {
        column_bits += index->counts[element] > longest_list(index, share) ? index->size : 0;
        list_bits += (double)index->counts[element] * WORD_BITS;
    }
    return 2 * column_bits <= list_bits;
}

static void lay_out(TkIndex *index) {
    guint share = LEAST_COMMON_SHARE;
    while (share < MOST_COMMON_SHARE && can_afford(index, 2 * share))
        share *= 2;
    for (guint32 element = 0; element < tk_elements_count(index->shrunk->elements); element++) {
        gboolean is_common = index->counts[element] > longest_list(index, share);
        if (is_common) {
            index->columns[element] = index->column_count;
            index->units[element] = index->shrunk->weights[element] / index->shrunk->unit;
            index->column_elements[index->column_count++] = element;
        }
        index->first_listed[element + 1] =
            index->first_listed[element] + (is_common ? 0 : index->counts[element]);
    }
}

static void fill_lists(TkIndex *index) {
    guint32 element_count = tk_elements_count(index->shrunk->elements);
    /* Without a branch: an element that has no list is written to a cell past them all. */
    g_autofree gsize *next = g_new0(gsize, element_count + 1);
    gsize end = index->first_listed[element_count];
    for (guint32 element = 0; element < element_count; element++)
        next[element] =
            tk_index_list(index, element).count > 0 ? index->first_listed[element] : end;
    for (guint member = 0; end > 0 && member < index->size; member++) {
        TkHolding row = index->rows[member];
        for (guint place = 0; place < row.count; place++) {
            gsize cell = next[row.elements[place]];
            index->listed[cell] = member;
            next[row.elements[place]] = cell + (cell < end);
        }
    }
}

static void fill_panel(TkIndex *index, guint first) {
    TkColumn *panel = (TkColumn *)tk_index_panel(index, first);
    const guint32 *columns = index->columns;
    for (guint member = first; member < MIN(first + TK_PANEL_TESTS, index->size); member++) {
        TkHolding row = index->rows[member];
        for (guint place = 0; place < row.count; place++)
            tk_column_add(&panel[columns[row.elements[place]]], member - first);
    }
    panel[TK_NO_COLUMN] = (TkColumn){0};
}

static void summarise(TkIndex *index, guint panel) {
    const TkColumn *columns = tk_index_panel(index, panel * TK_PANEL_TESTS);
    TkColumn *summary = (TkColumn *)tk_index_summary(index, panel);
    for (guint32 column = 0; column < index->column_count; column++) {
        guint32 bits = 0;
        for (guint word = 0; word < TK_COLUMN_WORDS; word++)
            bits |= columns[column].words[word];
        if (bits)
            tk_column_add(&summary[column], panel % TK_PANEL_TESTS);
    }
}

TkIndex *tk_index_new(const TkShrunk *shrunk, const GArray *members) {
    TK_STAGE("indexing the features");
    guint32 element_count = tk_elements_count(shrunk->elements);
    guint size = members ? members->len : shrunk->elements->test_count;
    TkIndex *index = g_new(TkIndex, 1);
    *index = (TkIndex){shrunk,
                       size,
                       g_new0(TkHolding, size + 1),
                       g_new0(guint32, element_count + 1),
                       g_new0(guint32, element_count + 1),
                       g_new0(guint32, element_count + 1),
                       g_new0(gsize, element_count + 1),
                       .column_count = TK_NO_COLUMN + 1,
                       g_new0(guint32, element_count + 1)};
    for (guint member = 0; member < size; member++)
        index->rows[member] =
            shrunk->rows[members ? g_array_index(members, guint, member) : member];
    count_postings(index, !members);
    lay_out(index);
    index->listed = tk_large_new(index->first_listed[element_count] + 1, sizeof(guint));
    index->panels = tk_large_new(size / TK_PANEL_TESTS + 1, index->column_count * sizeof(TkColumn));
#pragma omp parallel if (tk_elements_want_threads(shrunk->elements))
    {
#pragma omp single nowait
        fill_lists(index);
#pragma omp for schedule(dynamic)
        for (guint first = 0; first < size; first += TK_PANEL_TESTS)
            fill_panel(index, first);
    }
    index->summaries = tk_large_new(tk_index_panel_count(index) / TK_PANEL_TESTS + 1,
                                    index->column_count * sizeof(TkColumn));
    for (guint panel = 0; panel < tk_index_panel_count(index); panel++)
        summarise(index, panel);
    return index;
}

void tk_index_free(TkIndex *index) {
    g_free(index->rows);
    g_free(index->counts);
    g_free(index->columns);
    g_free(index->units);
    g_free(index->column_elements);
    g_free(index->first_listed);
    tk_large_free(index->listed);
    tk_large_free(index->panels);
    tk_large_free(index->summaries);
    g_free(index);
}

static guint read_column(const TkIndex *index, guint32 column, guint first, guint *members) {
    guint count = 0;
    for (guint start = first - first % TK_PANEL_TESTS; start < index->size;
         start += TK_PANEL_TESTS) {
        const guint32 *words = tk_index_panel(index, start)[column].words;
        __builtin_prefetch(tk_index_panel(index, MIN(start + 4 * TK_PANEL_TESTS, index->size)) +
                           column);
        for (guint word = 0; word < TK_COLUMN_WORDS; word += 2) {
            for (guint64 bits = (guint64)words[word + 1] << WORD_BITS | words[word]; bits;
                 bits &= bits - 1) {
                guint bit = __builtin_ctzll(bits);
                guint member = start + bit % WORD_BITS * TK_COLUMN_WORDS + word + bit / WORD_BITS;
                members[count] = member;
                count += member >= first;
            }
        }
    }
    return count;
}

TkTests tk_index_postings(const TkIndex *index, guint32 representative, guint first, guint *spare) {
    if (index->columns[representative] != TK_NO_COLUMN)
        return (TkTests){spare, read_column(index, index->columns[representative], first, spare)};
    if (!tk_shrunk_is_universal(index->shrunk, representative))
        return tk_tests_from(tk_index_list(index, representative), first);
    for (guint member = first; member < index->size; member++)
        spare[member - first] = member;
    return (TkTests){spare, index->size - first};
}

void tk_index_count_held(const TkIndex *index, TkHolding elements, guint32 *counts) {
    guint group_count = (elements.count + TK_GROUP_COLUMNS - 1) / TK_GROUP_COLUMNS;
    g_autofree TkColumnGroup *groups = g_new0(TkColumnGroup, group_count + 1);
    for (guint place = 0; place < elements.count; place++) {
        TkColumnGroup *group = &groups[place / TK_GROUP_COLUMNS];
        group->columns[group->size++] = index->columns[elements.elements[place]];
    }
    for (guint first = 0; first < index->size; first += TK_PANEL_TESTS)
        tk_kernels()->count_columns(tk_index_panel(index, first),
                                    (TkColumnPlan){groups, group_count, 0, 1}, G_MAXUINT32,
                                    counts + first);
}

/* A column comes once for each bit of its weight. */
GArray *tk_index_group_columns(const TkIndex *index, TkHolding elements) {
    GArray *groups = g_array_sized_new(FALSE, FALSE, sizeof(TkColumnGroup),
                                       2 * elements.count / TK_GROUP_COLUMNS + 4);
    g_autofree guint32 *columns = g_new(guint32, elements.count + TK_GROUP_COLUMNS);
    guint32 levels = 0;
    for (guint place = 0; place < elements.count; place++)
        levels |= index->units[elements.elements[place]];
    for (; levels; levels &= levels - 1) {
        guint level = __builtin_ctz(levels);
        guint count = 0;
        for (guint place = 0; place < elements.count; place++) {
            columns[count] = index->columns[elements.elements[place]];
            count += index->units[elements.elements[place]] >> level & 1;
        }
        memset(columns + count, TK_NO_COLUMN, TK_GROUP_COLUMNS * sizeof *columns);
        for (guint start = 0; start < count; start += TK_GROUP_COLUMNS) {
            TkColumnGroup group = {level, MIN(count - start, TK_GROUP_COLUMNS)};
            memcpy(group.columns, columns + start, sizeof group.columns);
            g_array_append_val(groups, group);
        }
    }
    return groups;
}
