#include "cli/redundant_rows.h"

#include "cli/labels.h"
#include "cli/messages.h"
#include "cli/terminal.h"
#include "cli/verification.h"
#include "measure/facts/assertions.h"
#include "verify/reasons.h"

#include <stdio.h>

typedef struct {
    const TkFinding *finding;
    TkExcess excess;
} Row;

static int compare_rows(gconstpointer first, gconstpointer second) {
    const Row *left = first;
    const Row *right = second;
    if (tk_is_verified(left->finding->verdict) != tk_is_verified(right->finding->verdict))
        return tk_is_verified(left->finding->verdict) ? -1 : 1;
    if (left->excess.cost != right->excess.cost)
        return left->excess.cost < right->excess.cost ? -1 : 1;
    return (left->finding->flag.test > right->finding->flag.test) -
           (left->finding->flag.test < right->finding->flag.test);
}

static void print_table(const TkSuite *suite, GArray *rows, TkTableFormat format) {
    g_array_sort(rows, compare_rows);
    g_autoptr(TkTable) table = tk_table_new(
        format, "test covered_by cost confidence seconds own_arcs own_counts own_near "
                "own_values own_pairs own_assertions verdict mutants_tried mutants_killed");
    for (guint index = 0; index < rows->len; index++) {
        const Row *row = &g_array_index(rows, Row, index);
        const TkTest *test = tk_suite_test(suite, row->finding->flag.test);
        const TkTest *keeper = tk_suite_test(suite, row->finding->flag.keeper);
        tk_table_add_text(table, test->name);
        tk_table_add_text(table, keeper->name);
        tk_table_add_real(table, row->excess.cost, 2);
        tk_table_add_text(table, tk_finding_confidence(suite, row->finding));
        tk_table_add_real(table, tk_test_latest_run(test)->seconds, 3);
        for (TkContainmentFamily family = TK_FAMILY_ARCS; family < TK_FAMILY_COUNT; family++)
            tk_table_add_integer(table, row->excess.elements[family]);
        g_autoptr(GPtrArray) assertions = tk_assertions_of(test, keeper);
        if (tk_assertions_are_known(test))
            tk_table_add_integer(table, assertions->len);
        else
            tk_table_add_text(table, NULL);
        tk_add_verdict_cells(table, row->finding);
    }
    tk_table_print(table);
}

/* By verdict, and then by place. Tests without one come last, the cheapest first. */
static int compare_places(gconstpointer first, gconstpointer second, gpointer suite) {
    const TkFinding *findings[] = {((const Row *)first)->finding, ((const Row *)second)->finding};
    const TkTest *left = tk_suite_test(suite, findings[0]->flag.test);
    const TkTest *right = tk_suite_test(suite, findings[1]->flag.test);
    int order = (int)findings[0]->verdict - (int)findings[1]->verdict;
    if (order != 0)
        return order;
    return left->definition.file || right->definition.file ? tk_label_compare(left, right)
                                                           : compare_rows(first, second);
}

/* Whatever is nothing is left out. */
static char *describe_evidence(const TkSuite *suite, const Row *row) {
    const TkFinding *finding = row->finding;
    g_autoptr(GPtrArray) assertions = tk_assertions_of(tk_suite_test(suite, finding->flag.test),
                                                       tk_suite_test(suite, finding->flag.keeper));
    g_autoptr(GString) list = g_string_new(NULL);
    if (tk_is_verified(finding->verdict))
        tk_list_append(list, "kills %u/%u", finding->killed, finding->tried);
    else if (row->excess.cost > 0)
        tk_list_append(list, "cost %.2f", row->excess.cost);
    if (assertions->len > 0)
        tk_list_append(list, "%u own assertion%s", assertions->len, tk_plural(assertions->len));
    return list->len > 0 ? g_strdup_printf("(%s)", list->str) : g_strdup("");
}

static void print_heading(TkVerdict verdict) {
    putchar('\n');
    tk_say("%s", verdict == TK_VERDICT_COPY
                     ? "COPIES are equal to their keeper in all that is known."
                 : verdict == TK_VERDICT_SUBSUMED
                     ? "SUBSUMED tests notice nothing that their keeper misses."
                     : "CANDIDATES only have a profile that is near their keeper's.");
}

/* Returns how much of the tests' names it has shown. */
static gsize print_function(const GPtrArray *siblings, const TkTest *test) {
    gsize shared = tk_label_shared_length(siblings);
    g_autofree char *place = tk_label_place(test);
    g_autofree char *name = tk_label_name(test, test);
    gsize hidden = MIN(strlen(test->name) - strlen(name), shared);
    name[shared - hidden] = '\0';
    tk_terminal_fill((const char *[]){place, name, NULL}, 0, 2);
    return shared;
}

static void print_text(const TkSuite *suite, GArray *rows) {
    g_array_sort_with_data(rows, compare_places, (gpointer)suite);
    g_autoptr(TkSiblings) all = tk_siblings_new(suite);
    const GPtrArray *function = NULL;
    gsize shown = 0;
    for (guint index = 0; index < rows->len; index++) {
        const Row *row = &g_array_index(rows, Row, index);
        TkFlag flag = row->finding->flag;
        const TkTest *test = tk_suite_test(suite, flag.test);
        const TkTest *keeper = tk_suite_test(suite, flag.keeper);
        if (index == 0 || row[-1].finding->verdict != row->finding->verdict) {
            print_heading(row->finding->verdict);
            function = NULL;
        }
        if (function != tk_siblings_of(all, flag.test)) {
            function = tk_siblings_of(all, flag.test);
            shown = test->definition.file ? print_function(function, test) : 0;
        }
        g_autofree char *other = tk_siblings_of(all, flag.keeper) == function
                                     ? g_strdup(keeper->name + shown)
                                     : tk_label_name(keeper, test);
        g_autofree char *evidence = describe_evidence(suite, row);
        const char *own = test->name + shown + strspn(test->name + shown, " ");
        g_autofree char *likeness = g_strconcat("like ", g_strchug(other), NULL);
        tk_terminal_fill((const char *[]){own, likeness, evidence, NULL},
                         test->definition.file ? 4 : 0, 2);
    }
}

void tk_redundant_rows_print(const TkSuite *suite, const TkElements *elements,
                             const GArray *findings, TkTableFormat format) {
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(Row));
    for (guint index = 0; index < findings->len; index++) {
        Row row = {&g_array_index(findings, TkFinding, index)};
        if (tk_is_listed(row.finding->verdict))
            g_array_append_val(rows, row);
    }
#pragma omp parallel for if (tk_elements_want_threads(elements))
    for (guint index = 0; index < rows->len; index++) {
        Row *row = &g_array_index(rows, Row, index);
        row->excess =
            tk_containment_excess(elements, row->finding->flag.test, row->finding->flag.keeper);
    }
    if (format == TK_FORMAT_TEXT)
        print_text(suite, rows);
    else
        print_table(suite, rows, format);
}
