#include "cli/caveats.h"
#include "cli/messages.h"
#include "cli/method_options.h"
#include "cli/verification.h"
#include "util/error.h"
#include "verify/kills.h"
#include "verify/reasons.h"

#include <math.h>
#include <stdio.h>

/* Of guint: the tests that the globs name, and that can be run. */
static GArray *list_wanted(const TkVerifier *verifier, GStrv globs, GError **error) {
    const TkSuite *suite = tk_verifier_suite(verifier);
    g_autoptr(GArray) named = tk_options_match_tests(suite, globs, error);
    if (!named)
        return NULL;
    g_autoptr(GArray) wanted = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint index = 0; index < named->len; index++) {
        if (tk_verifier_can_judge(verifier, g_array_index(named, guint, index)))
            g_array_append_val(wanted, g_array_index(named, guint, index));
    }
    if (wanted->len > 0)
        return g_steal_pointer(&wanted);
    tk_caveats_tell_ineligible(suite);
    g_autoptr(GPtrArray) caveats = tk_verification_caveats(verifier, NULL);
    tk_notice_each(caveats);
    tk_fail(error, "none of the tests can be run on mutants");
    return NULL;
}

static void print_findings(const TkVerifier *verifier, const GArray *findings, guint *counts,
                           TkTableFormat format) {
    const TkSuite *suite = tk_verifier_suite(verifier);
    g_autoptr(TkTable) table =
        tk_table_new(format, "test keeper verdict mutants_tried mutants_killed reason");
    for (guint index = 0; index < findings->len; index++) {
        const TkFinding *finding = &g_array_index(findings, TkFinding, index);
        if (finding->verdict == TK_VERDICT_CANDIDATE ||
            !tk_verifier_wants(verifier, finding->flag.test))
            continue;
        counts[finding->verdict]++;
        g_autofree char *reason = tk_finding_reason(verifier, finding);
        tk_table_add_text(table, tk_suite_test(suite, finding->flag.test)->name);
        tk_table_add_text(table, tk_suite_test(suite, finding->flag.keeper)->name);
        tk_add_verdict_cells(table, finding);
        tk_table_add_text(table, reason);
    }
    tk_table_print(table);
}

static void print_verdicts(const TkVerifier *verifier, const GArray *findings,
                           TkTableFormat format) {
    guint counts[TK_VERDICT_COUNT] = {0};
    print_findings(verifier, findings, counts, format);
    guint all = 0;
    for (TkVerdict verdict = 0; verdict < TK_VERDICT_COUNT; verdict++)
        all += counts[verdict];
    guint verified = counts[TK_VERDICT_COPY] + counts[TK_VERDICT_SUBSUMED];
    guint open = counts[TK_VERDICT_NOT_REACHED];
    if (all > 0 && tk_format_is_for_people(format))
        putchar('\n');
    tk_tell(format, "Candidates: %u. Verified: %u. Kept: %u. Not reached: %u.", all, verified,
            all - verified - open, open);
}

static void print_completeness(const TkSuite *suite, const GArray *wanted, TkTableFormat format) {
    guint whole = 0;
    for (guint index = 0; index < wanted->len; index++) {
        const TkTest *test = tk_suite_test(suite, g_array_index(wanted, guint, index));
        whole += tk_test_is_whole(test);
        if (tk_test_problem(test))
            tk_notice("%s cannot be run on mutants: %s", test->name, tk_test_problem(test));
    }
    tk_tell(format, "Tests that have been run on all their mutants: %u of %u.", whole, wanted->len);
}

/* Its verdicts may still change where a test has a twin in another shard, so it gives none. */
static void print_shard(const TkVerifier *verifier, const GArray *findings, TkShard shard,
                        TkTableFormat format) {
    guint counts[2] = {0};
    for (guint index = 0; index < findings->len; index++) {
        const TkFinding *finding = &g_array_index(findings, TkFinding, index);
        counts[finding->verdict == TK_VERDICT_NOT_REACHED] +=
            finding->verdict != TK_VERDICT_CANDIDATE &&
            tk_verifier_wants(verifier, finding->flag.test);
    }
    if (counts[FALSE] + counts[TRUE] > 0)
        tk_tell(format, "Candidates checked: %u. Not reached: %u.", counts[FALSE], counts[TRUE]);
    tk_tell(format,
            "This was shard %u of %u. Join the stores of all with \"testkin merge\", and then run "
            "\"testkin redundant\".",
            shard.number, shard.count);
}

typedef struct {
    gboolean wants_all;
    TkMethod method;
    GStrv keep;
    TkShard shard;
} Request;

static gboolean read_shard(const char *text, TkShard *shard, GError **error) {
    g_auto(GStrv) parts = g_strsplit(text, "/", 2);
    guint64 number = 0;
    guint64 count = 0;
    if (g_strv_length(parts) != 2 ||
        !g_ascii_string_to_unsigned(parts[1], 10, 1, G_MAXUINT, &count, NULL) ||
        !g_ascii_string_to_unsigned(parts[0], 10, 1, count, &number, NULL))
        return tk_fail(error, "--shard takes K/N with K from 1 to N, such as 2/4, not \"%s\"",
                       text);
    *shard = (TkShard){number, count};
    return TRUE;
}

/* Neighbours take about equally long, so they are dealt out in turn. */
static void keep_share(GArray *tests, TkShard shard) {
    guint kept = 0;
    for (guint64 index = shard.number - 1; index < tests->len; index += shard.count)
        g_array_index(tests, guint, kept++) = g_array_index(tests, guint, index);
    g_array_set_size(tests, kept);
}

/* Once all shards have run all their tests on all mutants, no verdict needs another run. */
static GArray *run_checks(TkVerifier *verifier, const Request *request, const TkOptions *options,
                          const GArray *wanted, GError **error) {
    const TkSuite *suite = tk_verifier_suite(verifier);
    if (request->wants_all && !tk_kills_complete(verifier, wanted, error))
        return NULL;
    if (request->wants_all && request->shard.count > 0 && !options->operands)
        return g_array_new(FALSE, FALSE, sizeof(TkFinding));
    g_autoptr(TkElements) elements = tk_containment_elements(suite, request->method.weights);
    g_auto(GStrv) keep = tk_strings_join(options->settings.keep, request->keep);
    return tk_findings_verify_shard(verifier, elements, (const char **)keep,
                                    tk_method_threshold(&request->method, suite), request->shard,
                                    error);
}

static gboolean verify(TkVerifier *verifier, const Request *request, const TkOptions *options,
                       GError **error) {
    const TkSuite *suite = tk_verifier_suite(verifier);
    g_autoptr(GArray) wanted = list_wanted(verifier, options->operands, error);
    if (!wanted)
        return FALSE;
    if (request->shard.count > 0)
        keep_share(wanted, request->shard);
    g_autoptr(GArray) findings = run_checks(verifier, request, options, wanted, error);
    if (!tk_verification_end(findings != NULL))
        return FALSE;
    tk_caveats_tell_ineligible(suite);
    tk_caveats_tell_idle_globs(suite, options->settings.keep, request->keep);
    g_autoptr(GPtrArray) caveats = tk_verification_caveats(verifier, NULL);
    tk_notice_each(caveats);
    if (request->shard.count > 0)
        print_shard(verifier, findings, request->shard, options->format);
    else
        print_verdicts(verifier, findings, options->format);
    if (tk_verifier_is_out_of_time(verifier))
        tk_tell(options->format, "The time is up. The same command goes on from here.");
    if (request->wants_all)
        print_completeness(suite, wanted, options->format);
    return TRUE;
}

TkExit tk_command_verify(const TkCommand *command, GStrv arguments, GError **error) {
    g_auto(TkVerification) verification = TK_VERIFICATION_INIT(INFINITY);
    g_autofree char *threshold = NULL;
    g_autofree char *shard = NULL;
    g_auto(GStrv) keep = NULL;
    Request request = {0};
    const GOptionEntry entries[] = {
        {"all", 0, 0, G_OPTION_ARG_NONE, &request.wants_all,
         "Run every test on every mutant that it reaches", NULL},
        {"shard", 0, 0, G_OPTION_ARG_FILENAME, &shard,
         "Do only the Kth of N parts of the work, for merge to join", "K/N"},
        tk_mutant_jobs_option(&verification),
        tk_mutant_budget_option(&verification),
        tk_no_sandbox_option(&verification),
        {"threshold", 0, 0, G_OPTION_ARG_FILENAME, &threshold, "As for redundant", "X"},
        {"keep", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &keep, "Never flag these tests (repeatable)",
         "GLOB"},
        G_OPTION_ENTRY_NULL};
    g_auto(TkOptions) options = {0};
    if (!tk_options_parse(command, &TK_JUDGING_SYNTAX(entries, TK_ANY_NUMBER), arguments, &options,
                          error))
        return TK_EXIT_BAD_INPUT;
    request.method = options.settings.methods[TK_METHOD_CONTAINMENT];
    request.keep = keep;
    verification.choices.is_asked_for = TRUE;
    verification.choices.globs = (const char **)options.operands;
    tk_method_flags_tell(&(TkMethodFlags){0}, &options, TK_METHOD_CONTAINMENT);
    return (!shard || read_shard(shard, &request.shard, error)) &&
                   (!threshold || tk_method_read_threshold(TK_METHOD_CONTAINMENT, threshold,
                                                           &request.method.threshold, error)) &&
                   tk_verification_load(&verification, &options,
                                        tk_method_needs(TK_METHOD_CONTAINMENT), error) &&
                   verify(verification.verifier, &request, &options, error)
               ? TK_EXIT_DONE
               : TK_EXIT_BAD_INPUT;
}
