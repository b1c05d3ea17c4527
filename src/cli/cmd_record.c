#include "cli/checkout.h"
#include "cli/interrupts.h"
#include "cli/messages.h"
#include "cli/options.h"
#include "cli/record_report.h"
#include "cli/runner_options.h"
#include "cli/support.h"
#include "record/go.h"
#include "record/pytest.h"
#include "record/suite_name.h"
#include "suite/error.h"
#include "suite/strings.h"

#include <stdlib.h>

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
    char *listing; /* the one that was given, as an absolute path */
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
    gboolean has_no_subtests;
} Flags;

static void clear_flags(Flags *flags) {
    tk_runner_flags_clear(&flags->runner);
    g_free(flags->name);
    g_free(flags->suite);
    g_free(flags->listing);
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
        [TK_RUNNER_OPTION_COUNT] = {"name", 0, 0, text, &flags->name,
                                    "Name the test that COMMAND runs", "NAME"},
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
    tk_runner_flags_fill_options(&flags->runner, entries);
    return tk_options_parse(command, &(TkSyntax){entries, 0, TK_ANY_NUMBER}, arguments, options,
                            error);
}

static gboolean check_flags(const Flags *flags, const TkOptions *options, GError **error) {
    if (tk_runner_flags_count(&flags->runner) + (options->operands != NULL) != 1)
        return tk_fail(error, "record needs exactly one of --each FILE, --ctest DIR, --gtest EXE "
                              "and -- COMMAND");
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

/* Also gives the suite its default name. */
static GPtrArray *list_jobs(Flags *flags, const TkOptions *options, const TkScope *scope,
                            GError **error) {
    const char *listing = NULL;
    const TkRunner *runner = tk_runner_flags_chosen(&flags->runner, &listing);
    if (runner) {
        const char *path = flags->listing = realpath(listing, NULL);
        if (!flags->suite)
            flags->suite =
                g_strjoin(" ", runner->name, path ? tk_scope_name(scope, path) : listing, NULL);
        return runner->list(listing, error);
    }
    GPtrArray *jobs =
        tk_runner_command(flags->name, (const char **)options->operands, stdout, error);
    if (jobs && !flags->suite)
        flags->suite = flags->name ? g_strconcat("name ", flags->name, NULL)
                                   : tk_suite_name_of((const char **)options->operands);
    const char *build =
        jobs && !flags->name ? tk_ctest_folder((const char **)options->operands) : NULL;
    if (build) {
        g_ptr_array_unref(jobs);
        flags->listing = realpath(build, NULL);
        return tk_runner_ctest_command(options->operands, error);
    }
    if (!jobs || flags->name || flags->is_binary || flags->test_functions)
        return jobs;
    TkLaunch *launch = &((TkJob *)jobs->pdata[0])->launch;
    if (tk_is_pytest((const char **)launch->command)) {
        g_free(launch->runner);
        launch->runner = g_strdup(TK_RUNNER_PYTEST);
    } else if (tk_is_go_test((const char **)launch->command)) {
        G_GNUC_UNUSED g_autoptr(GPtrArray) whole = jobs;
        jobs = tk_runner_go(launch, TRUE, error);
    }
    return jobs;
}

static TkExit record(TkStore *store, GPtrArray *jobs, const TkRecordOptions *settings,
                     const char *store_path, GError **error) {
    g_auto(TkRecordSummary) summary = {0};
    gboolean has_succeeded = tk_record(store, jobs, settings, &summary, error);
    tk_progress_clear();
    g_ptr_array_set_size(jobs, 0); /* with their temporary files */
    if ((!has_succeeded || summary.was_interrupted) && summary.has_stored)
        tk_notice(
            "stopped early; the finished tests are stored: run the same command with --resume "
            "to go on");
    else if (summary.was_interrupted)
        tk_notice("interrupted before any test was stored");
    if (!has_succeeded)
        return TK_EXIT_BAD_INPUT;
    if (summary.was_interrupted)
        tk_interrupts_obey();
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
    TkScope scope = {root,
                     (const char **)(flags.include ? flags.include : options.settings.include),
                     (const char **)exclude};
    g_autoptr(GPtrArray) jobs = root ? list_jobs(&flags, &options, &scope, error) : NULL;
    if (!jobs)
        return TK_EXIT_BAD_INPUT;

    g_autofree char *java_agent = tk_support_file("libtestkin-agent.so", NULL);
    TkRecordOptions settings = {.suite = flags.suite,
                                .listing = flags.listing,
                                .scope = scope,
                                .functions = function_globs(&flags),
                                .threads = flags.runner.threads,
                                .repeats = flags.repeats,
                                .timeout = timeout,
                                .is_light = flags.is_light,
                                .is_binary = flags.is_binary,
                                .java_agent = java_agent,
                                .has_calls = flags.has_calls,
                                .resumes = flags.resumes,
                                .splits_subtests = !flags.has_no_subtests,
                                .interrupt = tk_interrupts_catch(),
                                .observer = tk_record_report_job};
    return record(store, jobs, &settings, options.store_path, error);
}
