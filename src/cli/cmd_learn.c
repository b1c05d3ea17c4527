#include "advise/learning.h"
#include "cli/caveats.h"
#include "cli/messages.h"
#include "cli/method_options.h"
#include "util/error.h"

#include <math.h>
#include <stdio.h>

enum {
    LARGEST_PENALTY = 1000
};

typedef struct {
    char *faults_path;
    double penalty;
    gboolean is_dry_run;
    TkMethod usual;
} Request;

static char *describe_weights(const TkMethod *method) {
    GString *text = g_string_new(NULL);
    for (guint index = 0; tk_method_weight_name(method->kind, index); index++)
        g_string_append_printf(text, "%s%s=%g", index > 0 ? " " : "",
                               tk_method_weight_name(method->kind, index), method->weights[index]);
    return g_string_free(text, FALSE);
}

/* `method` is NULL for the row that mixes those of all folds. */
static void add_row(TkTable *table, const char *label, TkFlagScore score, const TkMethod *method,
                    guint faults_lost) {
    tk_table_add_text(table, label);
    tk_table_add_integer(table, score.flagged);
    tk_table_add_integer(table, score.false_positives);
    tk_table_add_real(
        table, score.flagged > 0 ? 1 - (double)score.false_positives / score.flagged : NAN, 3);
    tk_table_add_real(table, score.gain, 1);
    if (method)
        tk_table_add_integer(table, faults_lost);
    else
        tk_table_add_text(table, NULL);
    g_autofree char *weights = method ? describe_weights(method) : NULL;
    tk_table_add_real(table, method ? method->threshold : NAN, 3);
    tk_table_add_text(table, weights);
}

static void print_lesson(const TkLesson *lesson, const Request *request, TkTableFormat format) {
    g_autoptr(TkTable) table = tk_table_new(
        format, "settings flagged false_positives precision gain faults_lost threshold weights");
    add_row(table, "defaults", lesson->by_default, &request->usual, lesson->lost_by_default);
    add_row(table, "cross-validated", lesson->held_out, NULL, 0);
    add_row(table, "fitted", lesson->when_fitted, &lesson->fitted, lesson->lost_when_fitted);
    tk_table_print(table);
    if (format == TK_FORMAT_TEXT)
        printf("\nThe gain is the right flags, less %g for each false positive. The fitted row is "
               "scored on the\ntests that chose it, and every row only on the faults that are "
               "known.\n",
               request->penalty);
    fflush(stdout);
}

static gboolean conclude(const TkLesson *lesson, const Request *request, const TkSettings *settings,
                         GError **error) {
    if (lesson->wants_more_faults)
        tk_notice("settings that flag more seem better, but the faults are too few to trust that: "
                  "many of the tests that would be kept reveal the same ones");
    if (lesson->kind == TK_LESSON_BEATS_DEFAULTS) {
        if (!request->is_dry_run && !tk_settings_save(settings, &lesson->fitted, error))
            return FALSE;
        tk_notice("the fitted settings beat the defaults on held-out tests, and %s %s",
                  request->is_dry_run ? "without --dry-run would be saved in" : "are saved in",
                  settings->path);
        return TRUE;
    }
    tk_notice("keeping the defaults: on held-out tests, fitting %s",
              lesson->kind == TK_LESSON_NO_BETTER ? "does no better"
                                                  : "leads by no more than chance could");
    if (!tk_method_is_default(&settings->methods[request->usual.kind]))
        tk_notice("%s is unchanged, and its own settings for \"%s\" still apply", settings->path,
                  tk_method_name(request->usual.kind));
    return TRUE;
}

static gboolean learn(const TkOptions *options, Request *request, GError **error) {
    g_autoptr(TkSuite) suite =
        tk_options_load(options, tk_method_needs(request->usual.kind) | TK_LOAD_MUTANTS, error);
    g_autoptr(TkFaults) faults =
        suite ? tk_options_load_faults(request->faults_path, suite, error) : NULL;
    g_autoptr(TkWeightSweep) sweep =
        faults ? tk_weight_sweep_new(suite, &request->usual, (const char **)options->settings.keep,
                                     error)
               : NULL;
    if (!sweep)
        return FALSE;
    tk_caveats_tell(suite);
    request->usual.threshold = tk_method_threshold(&request->usual, suite);
    TkLesson lesson = tk_learn(suite, sweep, &request->usual, faults, request->penalty);
    if (lesson.kind == TK_LESSON_NO_DATA)
        return tk_fail(error, "the store has no data for any metric");
    print_lesson(&lesson, request, options->format);
    return conclude(&lesson, request, &options->settings, error);
}

TkExit tk_command_learn(const TkCommand *command, GStrv arguments, GError **error) {
    g_autofree char *faults = NULL;
    g_autofree char *penalty = NULL;
    g_auto(TkMethodFlags) flags = {0};
    Request request = {.penalty = TK_DEFAULT_PENALTY};
    const GOptionEntry entries[] = {
        tk_faults_option(&faults),
        tk_method_option(&flags),
        {"penalty", 0, 0, G_OPTION_ARG_FILENAME, &penalty,
         "How many right flags one false positive outweighs (default 2)", "X"},
        {"dry-run", 0, 0, G_OPTION_ARG_NONE, &request.is_dry_run, "Save nothing", NULL},
        G_OPTION_ENTRY_NULL};
    g_auto(TkOptions) options = {0};
    TkMethod current = {0};
    if (!tk_options_parse(command,
                          &(TkSyntax){entries, 0, 0, .writes_settings = TRUE, .judges_tests = TRUE},
                          arguments, &options, error) ||
        !(faults || tk_fail(error, "learn needs --faults FILE, as in: %s", command->example)) ||
        !tk_method_flags_read(&flags, &options, TK_METHOD_CONTAINMENT, &current, error) ||
        (penalty && !tk_options_number("--penalty", penalty, "", LARGEST_PENALTY,
                                       "a number from 0 to 1000", &request.penalty, error)))
        return TK_EXIT_BAD_INPUT;
    request.faults_path = faults;
    request.usual = tk_method_default(current.kind);
    request.usual.linkage = current.linkage;
    return learn(&options, &request, error) ? TK_EXIT_DONE : TK_EXIT_BAD_INPUT;
}
