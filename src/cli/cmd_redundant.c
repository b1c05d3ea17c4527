#include "cli/caveats.h"
#include "cli/engine.h"
#include "cli/labels.h"
#include "cli/messages.h"
#include "cli/method_options.h"
#include "cli/redundant_rows.h"
#include "cli/verification.h"
#include "measure/search/team.h"
#include "patch/patch.h"
#include "util/error.h"
#include "util/strings.h"
#include "verify/reasons.h"

#include <math.h>
#include <stdio.h>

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

static void print_summary(const TkSuite *suite, const GArray *findings, double threshold,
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
    if (verified->len > 0)
        print_share(suite, verified, "Dropping the verified tests saves", format);
    if (candidates->len > 0)
        print_share(suite, candidates, "The candidates are", format);
    confirm_coverage(suite, listed, format);
    if (verified->len > 0)
        tk_tell(format,
                "Verified: each keeper takes its test's arcs, meets its kinds of value, and kills "
                "every mutant that it kills. No mutant stands for code that is missing: read each "
                "test before you delete it.");
    if (candidates->len > 0)
        tk_tell(format, "A profile cannot see what a test asserts: a candidate was not checked on "
                        "mutants, and often finds faults that its keeper misses.");
}

/* No notice may follow the rows: Open MPI 5's mpirun would move half a row in front of it. */
static void print_findings(const TkSuite *suite, const TkElements *elements, const GArray *findings,
                           double threshold, TkTableFormat format) {
    g_autoptr(GArray) listed = tk_findings_flags(findings, TK_VERDICT_COPY, TK_VERDICT_CANDIDATE);
    g_autoptr(GArray) verified = tk_findings_flags(findings, TK_VERDICT_COPY, TK_VERDICT_SUBSUMED);
    print_summary(suite, findings, threshold, format);
    if (format == TK_FORMAT_MARKDOWN && listed->len > 0)
        putchar('\n');
    tk_redundant_rows_print(suite, elements, findings, format);
    if (format != TK_FORMAT_TEXT || listed->len == 0)
        return;
    putchar('\n');
    tk_say("\"testkin compare TEST KEEPER\" shows the evidence.");
    if (verified->len > 0)
        tk_say("\"testkin redundant --patch | git apply\" removes the verified tests.");
}

static gboolean print_patch(const TkSuite *suite, const GArray *findings, const char *root,
                            GError **error) {
    g_autoptr(GArray) verified = tk_findings_flags(findings, TK_VERDICT_COPY, TK_VERDICT_SUBSUMED);
    if (verified->len == 0) {
        tk_notice("no test is verified as redundant, so the patch is empty");
        return TRUE;
    }
    g_auto(TkRemovalPatch) patch = {0};
    if (!tk_removal_patch_make(suite, verified, root, &patch, error))
        return FALSE;
    for (guint index = 0; index < patch.left->len; index++) {
        TkLeftTest left = g_array_index(patch.left, TkLeftTest, index);
        const TkTest *test = tk_suite_test(suite, left.test);
        g_autofree char *place = tk_label_place(test);
        tk_notice("left, as %s: %s%s%s", left.objection, place ? place : "", place ? ": " : "",
                  test->name);
    }
    tk_notice("the patch removes %u of the %u verified test%s, in %u file%s%s",
              verified->len - patch.left->len, verified->len, tk_plural(verified->len),
              patch.file_count, tk_plural(patch.file_count),
              patch.file_count > 0 ? "; read it, and run the tests after you apply it" : "");
    fwrite(patch.diff->str, 1, patch.diff->len, stdout);
    return TRUE;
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
    gboolean wants_patch;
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
    if (request->wants_patch)
        return print_patch(suite, findings, verification->root, error);
    print_findings(suite, elements, findings, rule.threshold, options->format);
    return TRUE;
}

TkExit tk_command_redundant(const TkCommand *command, GStrv arguments, GError **error) {
    g_autofree char *threshold = NULL;
    g_autofree char *share = NULL;
    g_auto(GStrv) keep = NULL;
    g_auto(TkMethodFlags) flags = {0};
    g_auto(TkVerification) verification = TK_VERIFICATION_INIT(TK_SECONDS_UNASKED);
    Request request = {&flags, .percent = NAN};
    const GOptionEntry entries[] = {
        {"patch", 0, 0, G_OPTION_ARG_NONE, &request.wants_patch,
         "Write a diff that removes the verified tests, for \"git apply\"", NULL},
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
    if (!tk_options_parse(command, &TK_JUDGING_SYNTAX(entries, 0), arguments, &options, error) ||
        !tk_method_flags_read(&flags, &options, TK_METHOD_CONTAINMENT, &request.method, error))
        return TK_EXIT_BAD_INPUT;
    request.keep = keep;
    if (request.wants_patch &&
        (share || !verification.choices.may_run || request.method.kind != TK_METHOD_CONTAINMENT))
        tk_fail(error, "--patch only removes verified tests, and so excludes --share, --no-verify "
                       "and --method cluster");
    else if (threshold && share)
        tk_fail(error, "--threshold and --share exclude each other: give one");
    else if (threshold)
        tk_method_read_threshold(request.method.kind, threshold, &request.method.threshold, error);
    else if (share)
        tk_options_share(share, &request.percent, error);
    return !*error && report(&options, &request, &verification, error) ? TK_EXIT_DONE
                                                                       : TK_EXIT_BAD_INPUT;
}
