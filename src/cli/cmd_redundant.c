#include "advise/caveats.h"
#include "cli/caveats.h"
#include "cli/engine.h"
#include "cli/messages.h"
#include "cli/method_options.h"
#include "measure/facts/assertions.h"
#include "util/error.h"
#include "util/strings.h"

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
    g_array_set_size(rows, flags->len);
#pragma omp parallel for if (tk_elements_want_threads(elements))
    for (guint index = 0; index < flags->len; index++) {
        TkFlag flag = g_array_index(flags, TkFlag, index);
        g_array_index(rows, Row, index) =
            (Row){flag, tk_containment_excess(elements, flag.test, flag.keeper)};
    }
    g_array_sort(rows, compare_rows);

    g_autoptr(TkTable) table =
        tk_table_new(format, "test covered_by cost confidence seconds own_arcs own_counts own_near "
                             "own_values own_pairs own_assertions");
    for (guint index = 0; index < rows->len; index++) {
        const Row *row = &g_array_index(rows, Row, index);
        const TkTest *test = tk_suite_test(suite, row->flag.test);
        const TkTest *keeper = tk_suite_test(suite, row->flag.keeper);
        tk_table_add_text(table, test->name);
        tk_table_add_text(table, keeper->name);
        tk_table_add_real(table, row->excess.cost, 2);
        tk_table_add_text(table, tk_redundancy_confidence(test, keeper, row->excess.cost));
        tk_table_add_real(table, tk_test_latest_run(test)->seconds, 3);
        for (TkContainmentFamily family = TK_FAMILY_ARCS; family < TK_FAMILY_COUNT; family++)
            tk_table_add_integer(table, row->excess.elements[family]);
        g_autoptr(GPtrArray) assertions = tk_assertions_of(test, keeper);
        if (tk_assertions_are_known(test))
            tk_table_add_integer(table, assertions->len);
        else
            tk_table_add_text(table, NULL);
    }
    tk_table_print(table);
}

static double known_seconds(const TkSuite *suite, guint test) {
    double seconds = tk_test_latest_run(tk_suite_test(suite, test))->seconds;
    return isnan(seconds) ? 0 : seconds;
}

static void print_savings(const TkSuite *suite, const GArray *flags, TkTableFormat format) {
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
    tk_tell(format, "Dropping these saves %u of %u tests (%.1f%%)%s.", flags->len,
            tk_suite_size(suite), 100.0 * flags->len / tk_suite_size(suite), time);
}

/* Counted again from the profiles, not taken from the search. */
static void confirm_coverage(const TkSuite *suite, const GArray *flags, TkTableFormat format) {
    static const TkKind kinds[] = {TK_KIND_ARC, TK_KIND_BLOCK, TK_KIND_CALL, TK_KIND_ENDPOINT};
    g_autoptr(GString) whole = g_string_new(NULL);
    g_autoptr(GString) lost = g_string_new(NULL);
    for (gsize index = 0; index < G_N_ELEMENTS(kinds); index++) {
        guint all = tk_redundancy_coverage(suite, NULL, kinds[index]);
        guint kept = tk_redundancy_coverage(suite, flags, kinds[index]);
        GString *claim = kept == all ? whole : lost;
        if (all > 0)
            g_string_append_printf(claim, "%severy %s (%u of %u)", claim->len > 0 ? " and " : "",
                                   tk_kind_name(kinds[index]), kept, all);
    }
    if (whole->len > 0)
        tk_tell(format, "The kept tests still cover %s.", whole->str);
    if (lost->len > 0)
        tk_tell(format, "The kept tests do NOT cover %s.", lost->str);
}

static void print_conclusion(const TkSuite *suite, const GArray *flags, double threshold,
                             TkTableFormat format) {
    if (flags->len == 0) {
        g_autofree char *limit =
            isinf(threshold) ? g_strdup("this share") : g_strdup_printf("threshold %g", threshold);
        tk_tell(format, "No test is redundant at %s: all %u are kept, so no time is saved.", limit,
                tk_suite_size(suite));
        return;
    }
    gboolean knows_assertions = TRUE;
    for (guint index = 0; index < flags->len; index++)
        knows_assertions &=
            tk_assertions_are_known(tk_suite_test(suite, g_array_index(flags, TkFlag, index).test));
    if (tk_format_is_for_people(format))
        putchar('\n');
    tk_tell(format, "%s: read each test before you delete it.",
            knows_assertions ? "Assertions are only compared by how they are written"
                             : "A profile cannot see what a test asserts");
    if (tk_format_is_for_people(format))
        puts("\"testkin compare TEST COVERED_BY\" shows the evidence.\n");
    print_savings(suite, flags, format);
    confirm_coverage(suite, flags, format);
}

static void warn_of_idle_priorities(const TkSuite *suite, GStrv tags) {
    for (; tags && *tags; tags++) {
        gboolean is_used = g_str_equal(*tags, TK_PRIORITY_OF_OTHERS);
        for (guint test = 0; !is_used && test < tk_suite_size(suite); test++)
            is_used = tk_test_has_tag(tk_suite_test(suite, test), *tags);
        if (!is_used)
            tk_notice("in the settings, priority \"%s\" is the tag of no test", *tags);
    }
}

typedef struct {
    const TkMethodFlags *flags;
    TkMethod method;
    double percent; /* NAN if it was not given */
    GStrv keep;
} Request;

static gboolean report(const TkOptions *options, const Request *request, GError **error) {
    const TkMethod *method = &request->method;
    g_autoptr(TkSuite) suite = tk_options_load(options, tk_method_needs(method->kind), error);
    if (!suite || !tk_engine_join_ranks(options, suite, error))
        return FALSE;
    TkRedundancyRule rule = isnan(request->percent)
                                ? (TkRedundancyRule){tk_method_threshold(method, suite), G_MAXUINT}
                                : tk_redundancy_share(suite, request->percent);
    g_autoptr(TkElements) elements =
        tk_containment_elements(suite, options->settings.methods[TK_METHOD_CONTAINMENT].weights);
    g_auto(GStrv) keep = tk_strings_join(options->settings.keep, request->keep);
    g_autoptr(GPtrArray) results = tk_method_find(
        &(TkSearchRequest){request->flags, method, suite, elements, keep}, &rule, 1, error);
    if (!results)
        return FALSE;
    const GArray *flags = results->pdata[0];

    tk_method_flags_tell(request->flags, options, method->kind);
    tk_caveats_tell(suite);
    g_autoptr(GPtrArray) caveats =
        tk_caveats_of_flags(suite, flags, isnan(request->percent) && rule.threshold > 0);
    tk_notice_each(caveats);
    tk_caveats_tell_idle_globs(suite, options->settings.keep, request->keep);
    warn_of_idle_priorities(suite, options->settings.priority);
    if (!isnan(request->percent) && flags->len < rule.most_flags)
        tk_notice("only %u of the %u tests asked for can be flagged: the rest are protected%s",
                  flags->len, rule.most_flags,
                  method->kind == TK_METHOD_CLUSTER ? "" : " or hold an arc alone");
    /* No notice may follow the rows: Open MPI 5's mpirun would move half a row in front of it. */
    if (!tk_format_is_for_people(options->format))
        print_conclusion(suite, flags, rule.threshold, options->format);
    print_rows(suite, elements, flags, options->format);
    if (tk_format_is_for_people(options->format))
        print_conclusion(suite, flags, rule.threshold, options->format);
    return TRUE;
}

TkExit tk_command_redundant(const TkCommand *command, GStrv arguments, GError **error) {
    g_autofree char *threshold = NULL;
    g_autofree char *share = NULL;
    g_auto(GStrv) keep = NULL;
    g_auto(TkMethodFlags) flags = {0};
    const GOptionEntry entries[] = {
        {"threshold", 0, 0, G_OPTION_ARG_FILENAME, &threshold,
         "The most that dropping one test may cost (default 8; 4 is cautious), or for clusters a "
         "distance",
         "X"},
        {"share", 0, 0, G_OPTION_ARG_FILENAME, &share, "Flag this share of the tests instead",
         "P%"},
        {"keep", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &keep, "Never flag these tests (repeatable)",
         "GLOB"},
        tk_method_option(&flags),
        tk_metric_option(&flags),
        tk_linkage_option(&flags),
        G_OPTION_ENTRY_NULL};
    g_auto(TkOptions) options = {0};
    Request request = {&flags, .percent = NAN};
    if (!tk_options_parse(command, &TK_JUDGING_SYNTAX(entries, 0), arguments, &options, error) ||
        !tk_method_flags_read(&flags, &options, TK_METHOD_CONTAINMENT, &request.method, error))
        return TK_EXIT_BAD_INPUT;
    request.keep = keep;
    if (threshold && share)
        tk_fail(error, "--threshold and --share exclude each other: give one");
    else if (threshold)
        tk_method_read_threshold(request.method.kind, threshold, &request.method.threshold, error);
    else if (share)
        tk_options_share(share, &request.percent, error);
    return !*error && report(&options, &request, error) ? TK_EXIT_DONE : TK_EXIT_BAD_INPUT;
}
