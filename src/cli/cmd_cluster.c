#include "advise/clusters.h"
#include "cli/engine.h"
#include "cli/messages.h"
#include "cli/method_options.h"
#include "util/error.h"
#include "util/numbering.h"

/* Clusters are numbered from 1 in the order of their first tests, and listed one after another. */
static void print_clusters(const TkClusters *clusters, guint merge_count, TkTableFormat format) {
    const TkSuite *suite = clusters->suite;
    g_autofree guint *representatives = tk_clusters_representatives(clusters, merge_count);
    g_autoptr(TkTable) table = tk_table_new(format, "test cluster representative");
    g_autoptr(TkNumbering) numbers = tk_numbering_new();
    g_autoptr(GArray) items = tk_items_new();
    for (guint test = 0; test < tk_suite_size(suite); test++)
        tk_items_add(items, (guint64)tk_numbering_add(numbers, representatives[test]) << 32 | test,
                     1);
    g_autoptr(TkFeatureSet) sorted = tk_feature_set_new(items);
    for (gsize index = 0; index < sorted->size; index++) {
        guint test = (guint32)sorted->features[index];
        tk_table_add_text(table, tk_suite_test(suite, test)->name);
        tk_table_add_integer(table, 1 + (sorted->features[index] >> 32));
        tk_table_add_text(table, tk_suite_test(suite, representatives[test])->name);
    }
    tk_table_print(table);
}

/* Numbered as in SciPy: the tests first, and then a node for each merge. */
static void print_dendrogram(const TkClusters *clusters, TkTableFormat format) {
    guint count = tk_suite_size(clusters->suite);
    g_autofree guint *nodes = g_new0(guint, count);
    g_autofree guint *sizes = g_new0(guint, count);
    for (guint test = 0; test < count; test++) {
        nodes[test] = test;
        sizes[test] = 1;
    }
    g_autoptr(TkTable) table =
        tk_table_new(format, "node left right height size left_test right_test");
    for (guint index = 0; index < clusters->merges->len; index++) {
        TkMerge merge = g_array_index(clusters->merges, TkMerge, index);
        guint children[] = {MIN(nodes[merge.first], nodes[merge.second]),
                            MAX(nodes[merge.first], nodes[merge.second])};
        nodes[merge.first] = count + index;
        sizes[merge.first] += sizes[merge.second];
        tk_table_add_integer(table, count + index);
        tk_table_add_integer(table, children[0]);
        tk_table_add_integer(table, children[1]);
        tk_table_add_real(table, merge.height, 3);
        tk_table_add_integer(table, sizes[merge.first]);
        for (guint side = 0; side < 2; side++)
            tk_table_add_text(table, children[side] < count
                                         ? tk_suite_test(clusters->suite, children[side])->name
                                         : NULL);
    }
    tk_table_print(table);
}

TkExit tk_command_cluster(const TkCommand *command, GStrv arguments, GError **error) {
    g_auto(TkMethodFlags) flags = {0};
    g_autofree char *threshold = NULL;
    int count = G_MININT;
    gboolean wants_dendrogram = FALSE;
    const GOptionEntry entries[] = {
        tk_metric_option(&flags),
        tk_linkage_option(&flags),
        {"threshold", 0, 0, G_OPTION_ARG_FILENAME, &threshold,
         "Join clusters up to this distance (default 0.1)", "X"},
        {"count", 0, 0, G_OPTION_ARG_INT, &count, "Make this many clusters instead", "K"},
        {"dendrogram", 0, 0, G_OPTION_ARG_NONE, &wants_dendrogram, "List every merge instead",
         NULL},
        G_OPTION_ENTRY_NULL};
    g_auto(TkOptions) options = {0};
    TkMethod method = {0};
    if (!tk_options_parse(command, &(TkSyntax){entries, 0, 0, .reads_calls = TRUE}, arguments,
                          &options, error) ||
        !tk_method_flags_read(&flags, &options, TK_METHOD_CLUSTER, &method, error) ||
        (threshold && !tk_method_read_threshold(method.kind, threshold, &method.threshold, error)))
        return TK_EXIT_BAD_INPUT;
    gboolean has_count = count != G_MININT;
    if (has_count + (threshold != NULL) + wants_dendrogram > 1)
        tk_fail(error, "--threshold, --count and --dendrogram exclude each other: give one");
    g_autoptr(TkSuite) suite =
        *error ? NULL : tk_options_load(&options, TK_LOAD_FOR_METRICS, error);
    if (suite && has_count && (count < 1 || (guint)count > tk_suite_size(suite)))
        tk_fail(error, "--count takes a number from 1 to the %u tests of the store, not %d",
                tk_suite_size(suite), count);
    g_autoptr(TkDistance) distance =
        suite && !*error && tk_engine_join_ranks(&options, suite, error)
            ? tk_method_flags_distance(&flags, &method, suite, error)
            : NULL;
    if (!distance)
        return TK_EXIT_BAD_INPUT;
    double height = has_count || wants_dendrogram ? 1 : tk_method_threshold(&method, suite);
    g_autoptr(TkClusters) clusters =
        tk_clusters_new(distance, method.linkage, FALSE, height, error);
    if (!clusters)
        return TK_EXIT_BAD_INPUT;

    tk_method_flags_tell(&flags, &options, method.kind);
    tk_notice_changed_functions(suite, (const TkTest **)suite->tests->pdata, tk_suite_size(suite));
    if (wants_dendrogram)
        print_dendrogram(clusters, options.format);
    else
        print_clusters(clusters,
                       has_count ? tk_suite_size(suite) - count
                                 : tk_clusters_merges_within(clusters, height),
                       options.format);
    return TK_EXIT_DONE;
}
