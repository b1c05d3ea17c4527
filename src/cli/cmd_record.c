#include "cli/checkout.h"
#include "cli/messages.h"
#include "cli/options.h"
#include "cli/progress.h"
#include "cli/record_report.h"
#include "cli/runner_options.h"
#include "util/error.h"
#include "util/interrupt.h"
#include "util/strings.h"

enum {
    MOST_REPEATS = 1000
};

static const char *const usual_setups[] = {"*setup*",  "*setUp*", "*SetUp*",
                                           "*set_up*", "*_SETUP", NULL};
static const char *const usual_teardowns[] = {"*teardown*",  "*tearDown*",  "*TearDown*",
                                              "*tear_down*", "*_TEAR_DOWN", NULL};

typedef struct {
    TkRunnerFlags runner;
    char *name;
    char *suite;
    char *root;
    GStrv include;
    GStrv exclude;
    GStrv test_functions;
    GStrv setup_functions;
    GStrv teardown_functions;
    int repeats;
    gboolean is_light;
    gboolean is_binary;
    gboolean has_calls;
    gboolean resumes;
    gboolean allows_empty;
    gboolean has_no_subtests;
} Flags;

static void clear_flags(Flags *flags) {
    tk_runner_flags_clear(&flags->runner);
    g_free(flags->name);
    g_free(flags->suite);
    g_free(flags->root);
    g_strfreev(flags->include);
    g_strfreev(flags->exclude);
    g_strfreev(flags->test_functions);
    g_strfreev(flags->setup_functions);
    g_strfreev(flags->teardown_functions);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Flags, clear_flags)

static gboolean parse_flags(const TkCommand *command, GStrv arguments, Flags *flags,
                            TkOptions *options, GError **error) {
    const GOptionArg text = G_OPTION_ARG_FILENAME;
    const GOptionArg list = G_OPTION_ARG_FILENAME_ARRAY;
    GOptionEntry entries[] = {
        {"name", 0, 0, text, &flags->name, "Name the test that COMMAND runs", "NAME"},
        {"binary", 0, 0, G_OPTION_ARG_NONE, &flags->is_binary,
         "Record programs that were not built with \"testkin cc\", through Valgrind", NULL},
        {"test-function", 0, 0, list, &flags->test_functions,
         "Each call of such a function is a test (repeatable)", "GLOB"},
        {"setup-function", 0, 0, list, &flags->setup_functions,
         "Charge such functions to the next test (default: *setup* and its spellings)", "GLOB"},
        {"teardown-function", 0, 0, list, &flags->teardown_functions,
         "Charge such functions to the last test (default: *teardown* and its spellings)", "GLOB"},
        {"repeat", 0, 0, G_OPTION_ARG_INT, &flags->repeats,
         "Run each test N times and mask the features that differ", "N"},
        {"resume", 0, 0, G_OPTION_ARG_NONE, &flags->resumes, "Continue an interrupted recording",
         NULL},
        {"allow-empty", 0, 0, G_OPTION_ARG_NONE, &flags->allows_empty,
         "Store the tests even if none runs application code, as for the gate", NULL},
        {"include", 0, 0, list, &flags->include,
         "Take features only from these source files or binaries (repeatable)", "GLOB"},
        {"exclude", 0, 0, list, &flags->exclude,
         "Take no features from these source files or binaries (repeatable)", "GLOB"},
        {"light", 0, 0, G_OPTION_ARG_NONE, &flags->is_light,
         "Store counts only (to run faster, build with \"testkin cc --light\")", NULL},
        {"calls", 0, 0, G_OPTION_ARG_NONE, &flags->has_calls,
         "Also store the calls and assertions of each Java test, as facts", NULL},
        {"no-subtests", 0, 0, G_OPTION_ARG_NONE, &flags->has_no_subtests,
         "Take each Go test function whole, which is faster", NULL},
        {"root", 0, 0, text, &flags->root, "Name source files relative to this folder", "DIR"},
        {"suite", 0, 0, text, &flags->suite, "Name the suite (default: after what lists its tests)",
         "NAME"},
        G_OPTION_ENTRY_NULL};
    const GOptionEntry *all = tk_runner_flags_entries(&flags->runner, entries);
    return tk_options_parse(command, &(TkSyntax){all, 0, TK_ANY_NUMBER}, arguments, options, error);
}

static gboolean check_flags(const Flags *flags, const TkOptions *options, GError **error) {
    g_autofree char *choices = tk_listing_choices(" and ");
    if (tk_runner_flags_count(&flags->runner) + (options->operands != NULL) != 1)
        return tk_fail(error, "record needs exactly one of %s", choices);
    if (flags->name && (!options->operands || !*flags->name))
        return tk_fail(error, "--name takes a name for the test that -- COMMAND runs");
    if (flags->repeats < 1 || flags->repeats > MOST_REPEATS)
        return tk_fail(error, "--repeat takes a number from 1 to %d, not %d", MOST_REPEATS,
                       flags->repeats);
    if ((flags->setup_functions || flags->teardown_functions) && !flags->test_functions)
        return tk_fail(error, "--setup-function and --teardown-function need --test-function");
    if (flags->is_binary && flags->has_calls)
        return tk_fail(error, "--calls is for Java, and so excludes --binary");
    if (flags->is_binary && flags->test_functions)
        return tk_fail(error, "--binary takes each command as one test, and so excludes "
                              "--test-function: list the tests with --each, --ctest or --gtest");
    return TRUE;
}

static TkExit record(TkStore *store, const GPtrArray *jobs, const TkRecordOptions *settings,
                     const char *store_path, GError **error) {
    g_auto(TkRecordSummary) summary = {0};
    tk_interrupt_catch();
    gboolean has_succeeded = tk_record(store, jobs, settings, &summary, error);
    tk_progress_clear();
    if (!has_succeeded && summary.has_stored)
        tk_notice(
            "stopped early; the finished tests are stored: run the same command with --resume "
            "to go on");
    else if (tk_error_is(*error, TK_ERROR_INTERRUPTED))
        tk_notice("interrupted before any test was stored");
    if (!has_succeeded)
        return TK_EXIT_BAD_INPUT;
    tk_record_report_summary(&summary, store_path);
    return summary.has_failures ? TK_EXIT_FAILED : TK_EXIT_DONE;
}

static TkFunctionGlobs function_globs(const Flags *flags) {
    if (!flags->test_functions)
        return (TkFunctionGlobs){0};
    return (TkFunctionGlobs){
        (const char **)flags->test_functions,
        flags->setup_functions ? (const char **)flags->setup_functions : usual_setups,
        flags->teardown_functions ? (const char **)flags->teardown_functions : usual_teardowns};
}

TkExit tk_command_record(const TkCommand *command, GStrv arguments, GError **error) {
    g_auto(Flags) flags = {.runner.threads = 1, .repeats = 1};
    g_auto(TkOptions) options = {0};
    double timeout = 0;
    if (!parse_flags(command, arguments, &flags, &options, error) ||
        !check_flags(&flags, &options, error) ||
        !tk_runner_flags_check(&flags.runner, &timeout, error))
        return TK_EXIT_BAD_INPUT;
    g_autoptr(TkStore) store = tk_store_open(options.store_path, TK_STORE_WRITE, error);
    g_autofree char *root = store ? tk_checkout_root(flags.root, store, error) : NULL;
    g_auto(GStrv) exclude = tk_strings_join(options.settings.exclude, flags.exclude);
    TkSessionOptions session = {
        .scope = {root, (const char **)(flags.include ? flags.include : options.settings.include),
                  (const char **)exclude},
        .functions = function_globs(&flags),
        .timeout = timeout,
        .threads = flags.runner.threads,
        .show_progress = tk_progress_show,
        .wants_profiles = TRUE,
        .is_light = flags.is_light,
        .is_binary = flags.is_binary,
        .has_calls = flags.has_calls,
        .splits_subtests = !flags.has_no_subtests};
    TkSuiteSource source = tk_runner_flags_source(&flags.runner);
    source.command = (const char **)options.operands;
    source.name = flags.name;
    source.echo = stdout;
    g_auto(TkListing) listing = {0};
    if (!root || !tk_listing_make(&source, &session, &listing, error))
        return TK_EXIT_BAD_INPUT;

    TkRecordOptions settings = {.suite = flags.suite ? flags.suite : listing.suite,
                                .listing = listing.path,
                                .session = session,
                                .threads = flags.runner.threads,
                                .repeats = flags.repeats,
                                .resumes = flags.resumes,
                                .allows_empty = flags.allows_empty,
                                .observer = tk_record_report_job};
    return record(store, listing.jobs, &settings, options.store_path, error);
}
