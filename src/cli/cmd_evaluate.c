#include "advise/clusters.h"
#include "advise/redundancy.h"
#include "advise/score.h"
#include "cli/caveats.h"
#include "cli/messages.h"
#include "cli/options.h"
#include "formats/faults_file.h"
#include "suite/error.h"

#include <math.h>
#include <stdio.h>

static const double usual_shares[] = {10, 20, 30};

typedef struct {
    gboolean is_share;
    double value;
} Setting;

typedef struct {
    const TkSuite *suite;
    const TkElements *elements;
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

static void evaluate(const Evaluation *evaluation, Setting setting) {
    TkRedundancyRule rule = {setting.value, G_MAXUINT, NULL};
    if (setting.is_share)
        rule = (TkRedundancyRule){INFINITY, tk_redundancy_share(evaluation->suite, setting.value),
                                  NULL};
    g_autofree char *label = setting.is_share ? g_strdup_printf("share %g%%", setting.value)
                                              : g_strdup_printf("threshold %g", setting.value);
    g_autoptr(GArray) flags = tk_redundancy_find(evaluation->suite, evaluation->elements, &rule);
    g_autoptr(GArray) rival = tk_clusters_flags(evaluation->baseline, flags->len, NULL);
    add_row(evaluation, "containment", label, flags);
    add_row(evaluation, "coverage", label, rival);
}

static gboolean read_settings(GStrv texts, gboolean is_share, GArray *settings, GError **error) {
    for (; texts && *texts; texts++) {
        Setting setting = {is_share, 0};
        if (!(is_share ? tk_options_share : tk_options_threshold)(*texts, &setting.value, error))
            return FALSE;
        g_array_append_val(settings, setting);
    }
    return TRUE;
}

static void add_usual_settings(const TkSuite *suite, GArray *settings) {
    Setting setting = {FALSE, tk_redundancy_default_threshold(suite)};
    g_array_append_val(settings, setting);
    for (gsize index = 0; index < G_N_ELEMENTS(usual_shares); index++) {
        setting = (Setting){TRUE, usual_shares[index]};
        g_array_append_val(settings, setting);
    }
}

static TkClusters *cluster_by_coverage(const TkSuite *suite, GError **error) {
    g_autoptr(TkDistance) distance = tk_distance_new(suite);
    tk_distance_add(distance,
                    tk_suite_has_kind(suite, TK_KIND_BLOCK) ? &tk_metric_block : &tk_metric_arc, 1);
    return tk_clusters_new(distance, TK_LINKAGE_COMPLETE, TRUE, error);
}

static gboolean print_evaluation(const TkOptions *options, const char *faults_path,
                                 GArray *settings, GError **error) {
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(TkSuite) suite = tk_options_load(options, TK_LOAD_VALUES, error);
    g_autoptr(TkFaults) faults =
        suite ? tk_faults_file_read(faults_path, suite, warnings, error) : NULL;
    g_autoptr(TkClusters) baseline = faults ? cluster_by_coverage(suite, error) : NULL;
    if (!baseline)
        return FALSE;
    tk_notice_each(warnings);
    tk_caveats_tell(suite);
    if (settings->len == 0)
        add_usual_settings(suite, settings);

    g_autoptr(TkElements) elements = tk_containment_elements(suite);
    g_autoptr(TkTable) table =
        tk_table_new(options->format,
                     "method setting flagged share false_positives precision faults_lost faults");
    Evaluation evaluation = {suite, elements, baseline, faults, table};
    for (guint index = 0; index < settings->len; index++)
        evaluate(&evaluation, g_array_index(settings, Setting, index));
    tk_table_print(table);
    if (options->format == TK_FORMAT_TEXT)
        printf(
            "\nA false positive is a flagged test that reveals a fault that its keeper does not.\n"
            "A fault is lost if no kept test reveals it. \"coverage\" flags as many tests by "
            "their blocks alone.\n");
    return TRUE;
}

TkExit tk_command_evaluate(const TkCommand *command, GStrv arguments, GError **error) {
    g_autofree char *faults = NULL;
    g_auto(GStrv) thresholds = NULL;
    g_auto(GStrv) shares = NULL;
    const GOptionEntry entries[] = {{"faults", 0, 0, G_OPTION_ARG_FILENAME, &faults,
                                     "One TEST<TAB>FAULT line for each fault that a test reveals",
                                     "FILE"},
                                    {"threshold", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &thresholds,
                                     "Score this threshold (repeatable)", "X"},
                                    {"share", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &shares,
                                     "Score this share (repeatable)", "P%"},
                                    G_OPTION_ENTRY_NULL};
    g_auto(TkOptions) options = {0};
    g_autoptr(GArray) settings = g_array_new(FALSE, FALSE, sizeof(Setting));
    gboolean is_done =
        tk_options_parse(command, &(TkSyntax){entries, 0, 0}, arguments, &options, error) &&
        (faults || tk_fail(error, "evaluate needs --faults FILE, as in: %s", command->example)) &&
        read_settings(thresholds, FALSE, settings, error) &&
        read_settings(shares, TRUE, settings, error) &&
        print_evaluation(&options, faults, settings, error);
    return is_done ? TK_EXIT_DONE : TK_EXIT_BAD_INPUT;
}
