#include "cli/caveats.h"
#include "cli/engine.h"
#include "cli/messages.h"
#include "cli/method_options.h"
#include "cli/verification.h"
#include "measure/facts/assertions.h"
#include "measure/search/team.h"
#include "util/error.h"
#include "util/strings.h"
#include "verify/reasons.h"

#include <math.h>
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

static void print_rows(const TkSuite *suite, const TkElements *elements, const GArray *findings,
                       TkTableFormat format) {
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

static double known_seconds(const TkSuite *suite, guint test) {
    double seconds = tk_test_latest_run(tk_suite_test(suite, test))->seconds;
    return isnan(seconds) ? 0 : seconds;
}

/* `opening` leads up to the number of tests. */
static void print_share(const TkSuite *suite, const GArray *flags, const char *opening,
                        TkTableFormat format) {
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
    tk_tell(format, "%s %u of %u tests (%.1f%%)%s.", opening, flags->len, tk_suite_size(suite),
            100.0 * flags->len / tk_suite_size(suite), time);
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

static void print_conclusion(const TkSuite *suite, const GArray *findings, double threshold,
                             TkTableFormat format) {
    g_autoptr(GArray) listed = tk_findings_flags(findings, TK_VERDICT_COPY, TK_VERDICT_CANDIDATE);
    g_autoptr(GArray) verified = tk_findings_flags(findings, TK_VERDICT_COPY, TK_VERDICT_SUBSUMED);
    g_autoptr(GArray) candidates =
        tk_findings_flags(findings, TK_VERDICT_CANDIDATE, TK_VERDICT_CANDIDATE);
    if (listed->len == 0) {
        g_autofree char *limit =
            isinf(threshold) ? g_strdup("this share") : g_strdup_printf("threshold %g", threshold);
        tk_tell(format, "No test is %sredundant at %s: all %u are kept, so no time is saved.",
                findings->len > 0 ? "known to be " : "", limit, tk_suite_size(suite));
        return;
    }
    if (tk_format_is_for_people(format))
        putchar('\n');
    if (verified->len > 0) {
        tk_tell(format,
                "Verified: each keeper takes its test's arcs, meets its kinds of value, and "
                "kills every mutant that it kills.");
        tk_tell(format,
                "No mutant stands for code that is missing: read each test before you delete it.");
    }
    if (candidates->len > 0)
        tk_tell(format, "A profile cannot see what a test asserts: a candidate was not checked on "
                        "mutants, and often finds faults that its keeper misses.");
    if (tk_format_is_for_people(format))
        puts("\"testkin compare TEST COVERED_BY\" shows the evidence.\n");
    if (verified->len > 0)
        print_share(suite, verified,
                    candidates->len > 0 ? "Dropping the verified ones saves"
                                        : "Dropping these saves",
                    format);
    if (candidates->len > 0)
        print_share(suite, candidates, "The candidates are", format);
    confirm_coverage(suite, listed, format);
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

static GArray *find_candidates(const TkSearchRequest *search, TkRedundancyRule rule,
                               GError **error) {
    g_autoptr(GPtrArray) results = tk_method_find(search, &rule, 1, error);
    return results ? tk_findings_of_flags(results->pdata[0]) : NULL;
}

/* `verifier` may be NULL. */
static void tell_caveats(const TkOptions *options, const Request *request, const TkSuite *suite,
                         const TkVerifier *verifier, const GArray *findings,
                         TkRedundancyRule rule) {
    g_autoptr(GArray) flags = tk_findings_flags(findings, TK_VERDICT_COPY, TK_VERDICT_CANDIDATE);
    tk_method_flags_tell(request->flags, options, request->method.kind);
    tk_caveats_tell(suite);
    g_autoptr(GPtrArray) caveats =
        tk_caveats_of_findings(suite, findings, isnan(request->percent) && rule.threshold > 0);
    if (verifier)
        g_ptr_array_extend_and_steal(caveats, tk_verification_caveats(verifier, findings));
    tk_notice_each(caveats);
    tk_caveats_tell_idle_globs(suite, options->settings.keep, request->keep);
    warn_of_idle_priorities(suite, options->settings.priority);
    if (!isnan(request->percent) && flags->len < rule.most_flags)
        tk_notice("only %u of the %u tests asked for can be flagged: the rest are protected%s",
                  flags->len, rule.most_flags,
                  request->method.kind == TK_METHOD_CLUSTER ? "" : " or hold an arc alone");
}

static gboolean report(const TkOptions *options, const Request *request,
                       TkVerification *verification, GError **error) {
    const TkMethod *method = &request->method;
    TkLoadFlags needs = tk_method_needs(method->kind);
    if (verification->choices.may_run && method->kind == TK_METHOD_CONTAINMENT &&
        isnan(request->percent))
        tk_verification_load(verification, options, needs, error);
    else
        verification->suite = tk_options_load(options, needs, error);
    const TkSuite *suite = verification->suite;
    if (*error || !tk_engine_join_ranks(options, suite, error))
        return FALSE;
    TkVerifier *verifier = verification->verifier;
    if (verifier && tk_team()->size > 1 && tk_verifier_can_judge_any(verifier)) {
        tk_notice("every rank would run the same mutants, so none is run: leave out mpirun");
        verifier = NULL;
    }
    TkRedundancyRule rule = isnan(request->percent)
                                ? (TkRedundancyRule){tk_method_threshold(method, suite), G_MAXUINT}
                                : tk_redundancy_share(suite, request->percent);
    g_autoptr(TkElements) elements =
        tk_containment_elements(suite, options->settings.methods[TK_METHOD_CONTAINMENT].weights);
    g_auto(GStrv) keep = tk_strings_join(options->settings.keep, request->keep);
    g_autoptr(GArray) findings =
        verifier
            ? tk_findings_verify(verifier, elements, (const char **)keep, rule.threshold, error)
            : find_candidates(&(TkSearchRequest){request->flags, method, suite, elements, keep},
                              rule, error);
    if (!tk_verification_end(findings != NULL))
        return FALSE;
    tell_caveats(options, request, suite, verifier, findings, rule);
    /* No notice may follow the rows: Open MPI 5's mpirun would move half a row in front of it. */
    if (!tk_format_is_for_people(options->format))
        print_conclusion(suite, findings, rule.threshold, options->format);
    print_rows(suite, elements, findings, options->format);
    if (tk_format_is_for_people(options->format))
        print_conclusion(suite, findings, rule.threshold, options->format);
    return TRUE;
}

TkExit tk_command_redundant(const TkCommand *command, GStrv arguments, GError **error) {
    g_autofree char *threshold = NULL;
    g_autofree char *share = NULL;
    g_auto(GStrv) keep = NULL;
    g_auto(TkMethodFlags) flags = {0};
    g_auto(TkVerification) verification = TK_VERIFICATION_INIT(TK_SECONDS_UNASKED);
    const GOptionEntry entries[] = {
        {"threshold", 0, 0, G_OPTION_ARG_FILENAME, &threshold,
         "The most that dropping one test may cost (default 8; 4 is cautious), or for clusters a "
         "distance",
         "X"},
        {"share", 0, 0, G_OPTION_ARG_FILENAME, &share, "Flag this share of the tests instead",
         "P%"},
        {"keep", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &keep, "Never flag these tests (repeatable)",
         "GLOB"},
        TK_VERIFICATION_OPTIONS(&verification),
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
    return !*error && report(&options, &request, &verification, error) ? TK_EXIT_DONE
                                                                       : TK_EXIT_BAD_INPUT;
}
