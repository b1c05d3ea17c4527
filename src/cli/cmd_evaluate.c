#include "advise/clusters.h"
#include "advise/score.h"
#include "cli/caveats.h"
#include "cli/messages.h"
#include "cli/method_options.h"
#include "cli/order_evaluation.h"
#include "cli/verification.h"
#include "util/error.h"

#include <math.h>
#include <stdio.h>

static const double usual_shares[] = {10, 20, 30};

typedef struct {
    gboolean is_share;
    double value;
} Setting;

typedef struct {
    const TkMethodFlags *flags;
    TkMethod method;
    GArray *settings;
    GStrv budgets;
    gboolean scores_flags;
    gboolean scores_orders;
} Request;

typedef struct {
    const TkSuite *suite;
    const TkClusters *baseline;
    const TkFaults *faults;
    TkTable *table;
} Evaluation;

static void add_row(const Evaluation *evaluation, const char *method, const char *setting,
                    const GArray *flags) {
    TkScore score = tk_score(flags, evaluation->faults);
    TkTable *table = evaluation->table;
    tk_table_add_text(table, method);
    tk_table_add_text(table, setting);
    tk_table_add_integer(table, flags->len);
    tk_table_add_real(table, (double)flags->len / tk_suite_size(evaluation->suite), 3);
    tk_table_add_integer(table, score.false_positives);
    tk_table_add_real(table, flags->len > 0 ? 1 - (double)score.false_positives / flags->len : NAN,
                      3);
    tk_table_add_integer(table, score.faults_lost);
    tk_table_add_integer(table, evaluation->faults->count);
}

static void add_rows(const Evaluation *evaluation, TkMethodKind kind, Setting setting,
                     const GArray *flags) {
    g_autofree char *label = setting.is_share ? g_strdup_printf("share %g%%", setting.value)
                                              : g_strdup_printf("threshold %g", setting.value);
    g_autoptr(GArray) rival = tk_clusters_flags(evaluation->baseline, flags->len, NULL);
    add_row(evaluation, tk_method_name(kind), label, flags);
    add_row(evaluation, "coverage", label, rival);
}

static gboolean read_settings(GStrv texts, gboolean is_share, Request *request, GError **error) {
    for (; texts && *texts; texts++) {
        Setting setting = {is_share, 0};
        if (is_share
                ? !tk_options_share(*texts, &setting.value, error)
                : !tk_method_read_threshold(request->method.kind, *texts, &setting.value, error))
            return FALSE;
        g_array_append_val(request->settings, setting);
    }
    return TRUE;
}

static void add_usual_settings(const TkSuite *suite, const TkMethod *method, GArray *settings) {
    Setting setting = {FALSE, tk_method_threshold(method, suite)};
    g_array_append_val(settings, setting);
    for (gsize index = 0; index < G_N_ELEMENTS(usual_shares); index++) {
        setting = (Setting){TRUE, usual_shares[index]};
        g_array_append_val(settings, setting);
    }
}

static GPtrArray *find_flags(const TkOptions *options, const Request *request, const TkSuite *suite,
                             GError **error) {
    const GArray *settings = request->settings;
    g_autofree TkRedundancyRule *rules = g_new(TkRedundancyRule, settings->len);
    for (guint index = 0; index < settings->len; index++) {
        Setting setting = g_array_index(settings, Setting, index);
        rules[index] = setting.is_share ? tk_redundancy_share(suite, setting.value)
                                        : (TkRedundancyRule){setting.value, G_MAXUINT};
    }
    const TkMethod *method = &request->method;
    g_autoptr(TkElements) elements = method->kind == TK_METHOD_CONTAINMENT
                                         ? tk_containment_elements(suite, method->weights)
                                         : NULL;
    TkSearchRequest search = {request->flags, method, suite, elements, options->settings.keep};
    return tk_method_find(&search, rules, settings->len, error);
}

/* As far as the stored results go. */
static gboolean add_verified_rows(const Evaluation *evaluation, TkVerifier *verifier,
                                  const Request *request, GStrv keep, GError **error) {
    if (request->method.kind != TK_METHOD_CONTAINMENT || !tk_verifier_can_judge_any(verifier))
        return TRUE;
    g_autoptr(TkElements) elements =
        tk_containment_elements(evaluation->suite, request->method.weights);
    for (guint index = 0; index < request->settings->len; index++) {
        Setting setting = g_array_index(request->settings, Setting, index);
        if (setting.is_share)
            continue;
        g_autoptr(GArray) findings =
            tk_findings_verify(verifier, elements, (const char **)keep, setting.value, error);
        if (!findings)
            return FALSE;
        g_autoptr(GArray) flags = tk_findings_flags(findings, TK_VERDICT_COPY, TK_VERDICT_SUBSUMED);
        g_autofree char *label = g_strdup_printf("threshold %g", setting.value);
        add_row(evaluation, "verified", label, flags);
    }
    return TRUE;
}

static gboolean evaluate_flags(const TkOptions *options, TkVerifier *verifier,
                               const TkFaults *faults, const Request *request, GError **error) {
    const TkSuite *suite = tk_verifier_suite(verifier);
    TkMethodKind kind = request->method.kind;
    if (request->settings->len == 0)
        add_usual_settings(suite, &request->method, request->settings);
    g_autoptr(GPtrArray) results = find_flags(options, request, suite, error);
    if (!results)
        return FALSE;
    guint most_flags = 0;
    for (guint index = 0; index < results->len; index++)
        most_flags = MAX(most_flags, ((const GArray *)results->pdata[index])->len);
    g_autoptr(TkClusters) baseline = tk_clusters_by_coverage(suite, most_flags, error);
    if (!baseline)
        return FALSE;
    tk_method_flags_tell(request->flags, options, kind);
    tk_caveats_tell(suite);

    g_autoptr(TkTable) table =
        tk_table_new(options->format,
                     "method setting flagged share false_positives precision faults_lost faults");
    Evaluation evaluation = {suite, baseline, faults, table};
    for (guint index = 0; index < results->len; index++)
        add_rows(&evaluation, kind, g_array_index(request->settings, Setting, index),
                 results->pdata[index]);
    if (!add_verified_rows(&evaluation, verifier, request, options->settings.keep, error))
        return FALSE;
    tk_table_print(table);
    if (options->format == TK_FORMAT_TEXT)
        printf(
            "\nA false positive is a flagged test that reveals a fault that its keeper does not.\n"
            "A fault is lost if no kept test reveals it. \"coverage\" flags as many tests by "
            "their blocks alone.\n");
    return TRUE;
}

static gboolean print_evaluation(const TkOptions *options, const char *faults_path,
                                 const Request *request, GError **error) {
    g_auto(TkVerification) verification = TK_VERIFICATION_INIT(INFINITY);
    verification.choices.may_run = FALSE;
    if (!tk_verification_load(&verification, options, tk_method_needs(request->method.kind), error))
        return FALSE;
    const TkSuite *suite = verification.suite;
    g_autoptr(TkFaults) faults = tk_options_load_faults(faults_path, suite, error);
    if (!faults || (request->scores_flags &&
                    !evaluate_flags(options, verification.verifier, faults, request, error)))
        return FALSE;
    if (request->scores_flags && request->scores_orders)
        putchar('\n');
    return !request->scores_orders ||
           tk_evaluate_orders(options, suite, faults, request->budgets, error);
}

/* TSV and JSON hold one table. */
static gboolean choose_tables(Request *request, const TkOptions *options, GError **error) {
    gboolean asks_for_flags = request->settings->len > 0 || request->flags->method ||
                              request->flags->metrics || request->flags->linkage;
    gboolean asks_for_orders = request->scores_orders || request->budgets;
    gboolean has_room = tk_format_is_for_people(options->format);
    request->scores_flags = asks_for_flags || !asks_for_orders;
    request->scores_orders = asks_for_orders || (has_room && !asks_for_flags);
    return has_room || !asks_for_flags || !asks_for_orders ||
           tk_fail(error, "TSV and JSON hold one table: give --order or --budget without the "
                          "options for redundant tests");
}

TkExit tk_command_evaluate(const TkCommand *command, GStrv arguments, GError **error) {
    g_autofree char *faults = NULL;
    g_auto(GStrv) thresholds = NULL;
    g_auto(GStrv) shares = NULL;
    g_auto(TkMethodFlags) flags = {0};
    g_auto(GStrv) budgets = NULL;
    gboolean scores_orders = FALSE;
    const GOptionEntry entries[] = {
        tk_faults_option(&faults),
        {"threshold", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &thresholds,
         "Score this threshold (repeatable)", "X"},
        {"share", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &shares, "Score this share (repeatable)",
         "P%"},
        tk_method_option(&flags),
        tk_metric_option(&flags),
        tk_linkage_option(&flags),
        {"order", 0, 0, G_OPTION_ARG_NONE, &scores_orders,
         "Score the order and the selections, not the redundant tests", NULL},
        {"budget", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &budgets,
         "Score the selection for this budget (repeatable)", "20%|300|5m"},
        G_OPTION_ENTRY_NULL};
    g_auto(TkOptions) options = {0};
    g_autoptr(GArray) settings = g_array_new(FALSE, FALSE, sizeof(Setting));
    if (!tk_options_parse(command, &TK_JUDGING_SYNTAX(entries, 0), arguments, &options, error))
        return TK_EXIT_BAD_INPUT;
    Request request = {&flags, .settings = settings, budgets, .scores_orders = scores_orders};
    gboolean is_done =
        (faults || tk_fail(error, "evaluate needs --faults FILE, as in: %s", command->example)) &&
        tk_method_flags_read(&flags, &options, TK_METHOD_CONTAINMENT, &request.method, error) &&
        read_settings(thresholds, FALSE, &request, error) &&
        read_settings(shares, TRUE, &request, error) && choose_tables(&request, &options, error) &&
        print_evaluation(&options, faults, &request, error);
    return is_done ? TK_EXIT_DONE : TK_EXIT_BAD_INPUT;
}
