#include "advise/clusters.h"
#include "advise/redundancy.h"
#include "cli/caveats.h"
#include "cli/messages.h"
#include "cli/metric_options.h"
#include "cli/options.h"
#include "suite/error.h"

#include <math.h>
#include <stdio.h>

typedef struct {
    TkFlag flag;
    TkExcess excess;
} Row;

static int compare_rows(gconstpointer first, gconstpointer second) {
    const Row *left = first;
    const Row *right = second;
    if (left->excess.cost != right->excess.cost)
        return left->excess.cost < right->excess.cost ? -1 : 1;
    return (left->flag.test > right->flag.test) - (left->flag.test < right->flag.test);
}

static void print_rows(const TkSuite *suite, const TkElements *elements, const GArray *flags,
                       TkTableFormat format) {
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(Row));
    for (guint index = 0; index < flags->len; index++) {
        TkFlag flag = g_array_index(flags, TkFlag, index);
        Row row = {flag, tk_containment_excess(elements, flag.test, flag.keeper)};
        g_array_append_val(rows, row);
    }
    g_array_sort(rows, compare_rows);

    g_autoptr(TkTable) table = tk_table_new(
        format, "test covered_by cost confidence seconds own_arcs own_counts own_near own_values");
    for (guint index = 0; index < rows->len; index++) {
        const Row *row = &g_array_index(rows, Row, index);
        const TkTest *test = tk_suite_test(suite, row->flag.test);
        tk_table_add_text(table, test->name);
        tk_table_add_text(table, tk_suite_test(suite, row->flag.keeper)->name);
        tk_table_add_real(table, row->excess.cost, 2);
        tk_table_add_text(table, tk_redundancy_confidence(test, row->excess.cost));
        tk_table_add_real(table, tk_test_latest_run(test)->seconds, 3);
        for (TkContainmentFamily family = TK_FAMILY_ARCS; family <= TK_FAMILY_VALUES; family++)
            tk_table_add_integer(table, row->excess.elements[family]);
    }
    tk_table_print(table);
}

static double known_seconds(const TkSuite *suite, guint test) {
    double seconds = tk_test_latest_run(tk_suite_test(suite, test))->seconds;
    return isnan(seconds) ? 0 : seconds;
}

static void print_savings(const TkSuite *suite, const GArray *flags) {
    double total = 0;
    double saved = 0;
    for (guint test = 0; test < tk_suite_size(suite); test++)
        total += known_seconds(suite, test);
    for (guint index = 0; index < flags->len; index++)
        saved += known_seconds(suite, g_array_index(flags, TkFlag, index).test);
    g_autofree char *saved_text = tk_describe_seconds(saved);
    g_autofree char *total_text = tk_describe_seconds(total);
    g_autofree char *time = total > 0 ? g_strdup_printf(" and %s of %s (%.1f%%)", saved_text,
                                                        total_text, 100 * saved / total)
                                      : g_strdup("; the store has no run times");
    tk_say("Dropping these saves %u of %u tests (%.1f%%)%s.", flags->len, tk_suite_size(suite),
           100.0 * flags->len / tk_suite_size(suite), time);
}

/* Counted again from the profiles, not taken from the search. */
static void confirm_coverage(const TkSuite *suite, const GArray *flags) {
    guint all[] = {tk_redundancy_coverage(suite, NULL, TK_KIND_BLOCK),
                   tk_redundancy_coverage(suite, NULL, TK_KIND_ARC)};
    guint kept[] = {tk_redundancy_coverage(suite, flags, TK_KIND_BLOCK),
                    tk_redundancy_coverage(suite, flags, TK_KIND_ARC)};
    g_autoptr(GString) claim = g_string_new(NULL);
    for (int kind = TK_KIND_ARC; kind >= TK_KIND_BLOCK; kind--) {
        if (all[kind] > 0)
            g_string_append_printf(claim, "%s%s %s (%u of %u)", claim->len > 0 ? " and " : "",
                                   kept[kind] == all[kind] ? "every" : "NOT every",
                                   tk_kind_name(kind), kept[kind], all[kind]);
    }
    tk_say("The kept tests still cover %s.", claim->str);
}

static void print_conclusion(const TkSuite *suite, const GArray *flags, double threshold) {
    if (flags->len == 0) {
        g_autofree char *limit =
            isinf(threshold) ? g_strdup("this share") : g_strdup_printf("threshold %g", threshold);
        tk_say("No test is redundant at %s: all %u are kept, so no time is saved.", limit,
               tk_suite_size(suite));
        return;
    }
    printf("\nA profile cannot see what a test asserts: read each test before you delete it.\n"
           "\"testkin compare TEST COVERED_BY\" shows the evidence by source line.\n\n");
    print_savings(suite, flags);
    confirm_coverage(suite, flags);
}

/* A mistyped glob would leave the test that it meant unprotected. */
static void warn_of_idle_globs(const TkSuite *suite, GStrv globs) {
    for (; globs && *globs; globs++) {
        guint test = 0;
        while (test < tk_suite_size(suite) &&
               !tk_name_matches(*globs, tk_suite_test(suite, test)->name))
            test++;
        if (test == tk_suite_size(suite))
            tk_notice("--keep \"%s\" matches no test", *globs);
    }
}

typedef struct {
    gboolean clusters;
    GStrv metrics;
    TkLinkage linkage;
    double threshold; /* these two are NAN if they were not given */
    double percent;
    GStrv keep;
} Request;

static TkRedundancyRule make_rule(const TkSuite *suite, const Request *request) {
    TkRedundancyRule rule = {request->threshold, G_MAXUINT, (const char **)request->keep};
    if (!isnan(request->percent)) {
        rule.threshold = INFINITY;
        rule.most_flags = tk_redundancy_share(suite, request->percent);
    } else if (isnan(rule.threshold)) {
        rule.threshold =
            request->clusters ? TK_DEFAULT_CUT : tk_redundancy_default_threshold(suite);
    }
    return rule;
}

static GArray *find_by_clustering(const TkSuite *suite, const Request *request,
                                  const TkRedundancyRule *rule, GError **error) {
    g_autoptr(TkDistance) distance = tk_metric_option_distance(suite, request->metrics, error);
    g_autoptr(TkClusters) clusters =
        distance ? tk_clusters_new(distance, request->linkage, TRUE, error) : NULL;
    if (!clusters)
        return NULL;
    guint merges = tk_clusters_merges_within(clusters, rule->threshold);
    return tk_clusters_flags(clusters, MIN(merges, rule->most_flags), rule->keep);
}

static gboolean report(const TkOptions *options, const Request *request, GError **error) {
    g_autoptr(TkSuite) suite =
        tk_options_load(options, request->clusters ? TK_LOAD_FOR_METRICS : TK_LOAD_VALUES, error);
    if (!suite)
        return FALSE;
    TkRedundancyRule rule = make_rule(suite, request);
    g_autoptr(TkElements) elements = tk_containment_elements(suite);
    g_autoptr(GArray) flags = request->clusters ? find_by_clustering(suite, request, &rule, error)
                                                : tk_redundancy_find(suite, elements, &rule);
    if (!flags)
        return FALSE;

    tk_caveats_tell(suite);
    tk_caveats_tell_other_suites(suite, flags);
    warn_of_idle_globs(suite, request->keep);
    if (!isnan(request->percent) && flags->len < rule.most_flags)
        tk_notice("only %u of the %u tests asked for can be flagged: the rest are protected%s",
                  flags->len, rule.most_flags, request->clusters ? "" : " or hold an arc alone");
    print_rows(suite, elements, flags, options->format);
    if (options->format == TK_FORMAT_TEXT)
        print_conclusion(suite, flags, rule.threshold);
    return TRUE;
}

TkExit tk_command_redundant(const TkCommand *command, GStrv arguments, GError **error) {
    g_autofree char *method = NULL;
    g_autofree char *threshold = NULL;
    g_autofree char *share = NULL;
    g_autofree char *linkage = NULL;
    g_auto(GStrv) keep = NULL;
    g_auto(GStrv) metrics = NULL;
    const GOptionEntry entries[] = {
        {"threshold", 0, 0, G_OPTION_ARG_FILENAME, &threshold,
         "The most that dropping one test may cost (default 8; 4 is cautious)", "X"},
        {"share", 0, 0, G_OPTION_ARG_FILENAME, &share, "Flag this share of the tests instead",
         "P%"},
        {"keep", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &keep, "Never flag these tests (repeatable)",
         "GLOB"},
        {"method", 0, 0, G_OPTION_ARG_FILENAME, &method,
         "With cluster, the threshold is a distance, and the next two apply",
         "containment|cluster"},
        tk_metric_option(&metrics),
        tk_linkage_option(&linkage),
        G_OPTION_ENTRY_NULL};
    g_auto(TkOptions) options = {0};
    if (!tk_options_parse(command, &(TkSyntax){entries, 0, 0}, arguments, &options, error))
        return TK_EXIT_BAD_INPUT;
    Request request = {
        g_strcmp0(method, "cluster") == 0, metrics, TK_LINKAGE_COMPLETE, NAN, NAN, keep};
    if (threshold && share)
        tk_fail(error, "--threshold and --share exclude each other: give one");
    else if (!request.clusters && method && !g_str_equal(method, "containment"))
        tk_fail(error, "--method takes containment or cluster, not \"%s\"", method);
    else if (!request.clusters && (metrics || linkage))
        tk_fail(error, "--metric and --linkage need --method cluster");
    else if (threshold && request.clusters)
        tk_options_distance("--threshold", threshold, &request.threshold, error);
    else if (threshold)
        tk_options_threshold(threshold, &request.threshold, error);
    else if (share)
        tk_options_share(share, &request.percent, error);
    gboolean is_done = !*error && tk_linkage_option_read(linkage, &request.linkage, error) &&
                       report(&options, &request, error);
    return is_done ? TK_EXIT_DONE : TK_EXIT_BAD_INPUT;
}
