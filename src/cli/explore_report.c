#include "cli/explore_report.h"

#include "backends/jvm/text.h"
#include "cli/messages.h"
#include "explore/explored_arcs.h"
#include "util/strings.h"

#include <stdio.h>
#include <string.h>

enum {
    FAILURES_SHOWN = 8
};

void tk_explore_report_tests(const TkExploration *exploration, TkTableFormat format) {
    g_autoptr(TkTable) table =
        tk_table_new(format, "test paths calls stopped_by runs solved missed refused unmodelled");
    for (guint index = 0; index < exploration->tests->len; index++) {
        const TkExploredTest *test = exploration->tests->pdata[index];
        tk_table_add_text(table, test->name);
        tk_table_add_integer(table, test->paths);
        tk_table_add_integer(table, test->calls);
        tk_table_add_text(table, *test->bounds ? test->bounds : "none");
        const guint counts[] = {test->counts.runs, test->counts.solved, test->counts.missed,
                                test->counts.refused, test->unmodelled};
        for (gsize column = 0; column < G_N_ELEMENTS(counts); column++)
            tk_table_add_integer(table, counts[column]);
    }
    tk_table_print(table);
}

void tk_explore_report_arcs(const TkExploration *exploration, const GArray *plans,
                            TkTableFormat format) {
    g_autoptr(TkTable) table = tk_table_new(format, "class method line to_line reached_by");
    static const char *const names[] = {"nothing", "exploration", "test"};
    g_autoptr(GArray) arcs = tk_explored_arcs(exploration, plans);
    for (guint index = 0; index < arcs->len; index++) {
        const TkExploredArc *arc = &g_array_index(arcs, TkExploredArc, index);
        g_autofree char *class = tk_java_text(arc->class->name);
        g_autofree char *method = tk_java_text(arc->method->name);
        tk_table_add_text(table, g_strdelimit(class, "/", '.'));
        tk_table_add_text(table, method);
        tk_table_add_integer(table, arc->line);
        tk_table_add_integer(table, arc->target_line);
        tk_table_add_text(table, names[arc->reach]);
    }
    tk_table_print(table);
}

static void count_name(GHashTable *counts, const char *name) {
    gpointer key = (char *)tk_intern_text(name);
    g_hash_table_insert(counts, key,
                        GUINT_TO_POINTER(GPOINTER_TO_UINT(g_hash_table_lookup(counts, key)) + 1));
}

static int compare_counted(gconstpointer first, gconstpointer second, gpointer counts) {
    guint left = GPOINTER_TO_UINT(g_hash_table_lookup(counts, first));
    guint right = GPOINTER_TO_UINT(g_hash_table_lookup(counts, second));
    return left != right ? (left < right) - (left > right) : strcmp(first, second);
}

/* The most frequent first. */
static void tell_counts(const char *heading, GHashTable *counts) {
    g_autoptr(GList) names =
        g_list_sort_with_data(g_hash_table_get_keys(counts), compare_counted, counts);
    g_autoptr(GPtrArray) items = tk_strings_new();
    for (const GList *name = names; name; name = name->next) {
        guint count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, name->data));
        g_ptr_array_add(
            items, g_strdup_printf("%s (%u test%s)", (char *)name->data, count, tk_plural(count)));
    }
    tk_notice_list(heading, (char **)items->pdata, items->len);
}

static void tell_failures(const GPtrArray *tests) {
    guint count = 0;
    for (guint index = 0; index < tests->len; index++) {
        const TkExploredTest *test = tests->pdata[index];
        if (test->failure && ++count <= FAILURES_SHOWN)
            tk_notice("%s: %s: %s", test->name, test->facts ? "its own path fails" : "no facts",
                      test->failure);
    }
    if (count > FAILURES_SHOWN)
        tk_notice("and %u more tests fail, or have no facts", count - FAILURES_SHOWN);
}

void tk_explore_report_summary(const TkExploration *exploration, const GArray *plans) {
    g_autoptr(GHashTable) bounds = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) threaded = g_ptr_array_new();
    TkExploredTest sum = {0};
    guint with_facts = 0;
    for (guint index = 0; index < exploration->tests->len; index++) {
        const TkExploredTest *test = exploration->tests->pdata[index];
        with_facts += test->paths > 0;
        sum.paths += test->paths;
        sum.counts.solved += test->counts.solved;
        sum.counts.missed += test->counts.missed;
        sum.counts.refused += test->counts.refused;
        g_auto(GStrv) names = g_strsplit(test->bounds, ",", -1);
        for (GStrv name = names; *name; name++)
            count_name(bounds, *name);
        if (test->has_other_threads)
            g_ptr_array_add(threaded, test->name);
    }
    fflush(stdout);
    tell_failures(exploration->tests);
    g_autoptr(GArray) arcs = tk_explored_arcs(exploration, plans);
    guint counts[TK_REACHED_BY_TEST + 1] = {0};
    for (guint index = 0; index < arcs->len; index++)
        counts[g_array_index(arcs, TkExploredArc, index).reach]++;
    guint own = counts[TK_REACHED_BY_TEST];
    guint reached = own + counts[TK_REACHED_BY_EXPLORING];
    tk_notice("%u of %u tests have facts, on %u paths that reach %u of %u conditional arcs; their "
              "own paths reach %u",
              with_facts, exploration->tests->len, sum.paths, reached, arcs->len, own);
    if (sum.counts.missed > 0 || sum.counts.refused > 0)
        tk_notice("of %u solved inputs, %u took another way than planned, and %u needed an object "
                  "that testkin does not make",
                  sum.counts.solved, sum.counts.missed, sum.counts.refused);
    tell_counts("stopped by", bounds);
    tell_counts("not modelled, and so taken as it ran", exploration->unmodelled);
    tk_notice_list("what these run on other threads is not traced", (char **)threaded->pdata,
                   threaded->len);
    tk_notice_list("not explored, as JUnit skipped them or they overload another test",
                   (char **)exploration->passed_over->pdata, exploration->passed_over->len);
    tk_notice_list("these could not be traced", (char **)exploration->untraced->pdata,
                   exploration->untraced->len);
}
