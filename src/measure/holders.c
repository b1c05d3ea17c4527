#include "measure/holders.h"

#include "measure/shrink.h"
#include "suite/memory.h"

enum {
    /* A column is as small as a list from one test in 32 on, and as quick from one in 300. */
    COMMON_SHARE = 64,
};

static void lay_out(TkHolders *holders) {
    const TkElements *elements = holders->elements;
    guint32 most_listed = MAX(elements->test_count, TK_PANEL_TESTS) / COMMON_SHARE;
    for (guint32 element = 0; element < tk_elements_count(elements); element++) {
        guint32 count = holders->counts[element];
        if (holders->leaders[element] != element || tk_holders_are_all(holders, element))
            count = 0;
        if (count > most_listed)
            holders->columns[element] = holders->column_count++;
        holders->first_listed[element + 1] =
            holders->first_listed[element] + (count > most_listed ? 0 : count);
    }
}

static void fill_lists(TkHolders *holders) {
    const TkElements *elements = holders->elements;
    const gsize *starts = holders->first_listed;
    g_autofree guint32 *filled = g_new0(guint32, tk_elements_count(elements) + 1);
    for (guint test = 0; starts[tk_elements_count(elements)] > 0 && test < elements->test_count;
         test++) {
        guint count = 0;
        for (const guint32 *held = tk_elements_of(elements, test, &count); count > 0;
             count--, held++) {
            if (starts[*held + 1] > starts[*held])
                holders->listed[starts[*held] + filled[*held]++] = test;
        }
    }
}

static void fill_panel(TkHolders *holders, guint first) {
    TkColumn *panel = (TkColumn *)tk_holders_panel(holders, first);
    for (guint test = first; test < MIN(first + TK_PANEL_TESTS, holders->elements->test_count);
         test++) {
        guint count = 0;
        const guint32 *held = tk_elements_of(holders->elements, test, &count);
        for (guint index = 0; index < count; index++)
            tk_column_add(&panel[holders->columns[held[index]]], test - first);
    }
    panel[TK_NO_COLUMN] = (TkColumn){0};
}

TkHolders *tk_holders_new(const TkElements *elements) {
    guint32 element_count = tk_elements_count(elements);
    TkHolders *holders = g_new(TkHolders, 1);
    *holders = (TkHolders){elements, .columns = g_new0(guint32, element_count + 1),
                           g_new0(gsize, element_count + 1), .column_count = TK_NO_COLUMN + 1};
#pragma omp parallel sections if (tk_elements_want_threads(elements))
    {
        holders->counts = tk_elements_count_holders(elements, NULL);
#pragma omp section
        holders->leaders = tk_shrink_elements(elements);
    }
    lay_out(holders);
    holders->listed = tk_large_new(holders->first_listed[element_count], sizeof(guint));
    holders->panels = tk_large_new(elements->test_count / TK_PANEL_TESTS + 1,
                                   holders->column_count * sizeof(TkColumn));
#pragma omp parallel if (tk_elements_want_threads(elements))
    {
#pragma omp single nowait
        fill_lists(holders);
#pragma omp for schedule(dynamic)
        for (guint first = 0; first < elements->test_count; first += TK_PANEL_TESTS)
            fill_panel(holders, first);
    }
    return holders;
}

void tk_holders_free(TkHolders *holders) {
    g_free(holders->counts);
    g_free(holders->leaders);
    g_free(holders->columns);
    g_free(holders->first_listed);
    tk_large_free(holders->listed);
    tk_large_free(holders->panels);
    g_free(holders);
}

static guint read_column(const TkHolders *holders, guint32 column, guint first, guint *tests) {
    guint count = 0;
    for (guint start = first - first % TK_PANEL_TESTS; start < holders->elements->test_count;
         start += TK_PANEL_TESTS) {
        const guint32 *words = tk_holders_panel(holders, start)[column].words;
        for (guint word = 0; word < TK_COLUMN_WORDS; word++) {
            for (guint32 bits = words[word]; bits; bits &= bits - 1) {
                tests[count] = start + __builtin_ctz(bits) * TK_COLUMN_WORDS + word;
                count += tests[count] >= first;
            }
        }
    }
    return count;
}

TkTests tk_holders_of(const TkHolders *holders, guint32 leader, guint first, guint *spare) {
    if (holders->columns[leader] != TK_NO_COLUMN)
        return (TkTests){spare, read_column(holders, holders->columns[leader], first, spare)};
    if (!tk_holders_are_all(holders, leader))
        return tk_tests_from(
            (TkTests){holders->listed + holders->first_listed[leader], holders->counts[leader]},
            first);
    for (guint test = first; test < holders->counts[leader]; test++)
        spare[test - first] = test;
    return (TkTests){spare, holders->counts[leader] - first};
}
