#include "cli/checkout.h"
#include "cli/messages.h"
#include "cli/planning.h"
#include "cli/progress.h"
#include "cli/record_report.h"
#include "cli/runner_options.h"
#include "cli/stored_commands.h"
#include "exec/relisting.h"
#include "exec/run/jobs.h"
#include "formats/json_file.h"
#include "formats/junit_xml.h"
#include "util/error.h"
#include "util/interrupt.h"
#include "util/strings.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    TkPlanningFlags planning;
    TkRunnerFlags runner;
    char *budget;
    char *policy;
    char *likeness;
    char *report_path;
    gboolean saves;
    gboolean is_whole;
    gboolean is_dry;
} Flags;

static void clear_flags(Flags *flags) {
    tk_planning_flags_clear(&flags->planning);
    tk_runner_flags_clear(&flags->runner);
    g_free(flags->budget);
    g_free(flags->policy);
    g_free(flags->likeness);
    g_free(flags->report_path);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Flags, clear_flags)

typedef struct {
    TkFailurePolicy policy;
    double likeness;
    double timeout;
} Settings;

static gboolean parse_flags(const TkCommand *command, GStrv arguments, Flags *flags,
                            TkOptions *options, GError **error) {
    const GOptionArg text = G_OPTION_ARG_FILENAME;
    GOptionEntry entries[] = {
        {"on-failure", 0, 0, text, &flags->policy,
         "Defer (the default) or skip the tests like it, stop, or just continue",
         "defer|skip|stop|continue"},
        {"alike", 0, 0, text, &flags->likeness,
         "How similar such a test must be, from 0 to 1 (default 0.8)", "X"},
        {"junit", 0, 0, text, &flags->report_path, "Write a JUnit XML report", "FILE"},
        {"save", 0, 0, G_OPTION_ARG_NONE, &flags->saves,
         "Add the outcomes and times to the store's history", NULL},
        {"whole", 0, 0, G_OPTION_ARG_NONE, &flags->is_whole,
         "Run a command that holds many tests as it was, not in waves", NULL},
        {"dry-run", 0, 0, G_OPTION_ARG_NONE, &flags->is_dry, "List the commands, and run none",
         NULL},
        {"budget", 0, 0, text, &flags->budget, "Run only what select would choose", "20%|300|5m"},
        TK_PLANNING_OPTIONS(&flags->planning),
        G_OPTION_ENTRY_NULL};
    const GOptionEntry *all = tk_runner_flags_entries(&flags->runner, entries);
    return tk_options_parse(command, &TK_JUDGING_SYNTAX(all, TK_ANY_NUMBER), arguments, options,
                            error);
}

static gboolean read_policy(const char *name, TkFailurePolicy *policy, GError **error) {
    static const char *const names[] = {"defer", "skip", "stop", "continue"};
    for (*policy = 0; *policy < G_N_ELEMENTS(names); (*policy)++) {
        if (!name || g_str_equal(name, names[*policy]))
            return TRUE;
    }
    return tk_fail(error, "--on-failure takes defer, skip, stop or continue, not \"%s\"", name);
}

static gboolean read_settings(const Flags *flags, const TkOptions *options, Settings *settings,
                              GError **error) {
    g_autofree char *choices = tk_listing_choices(" and ");
    if (tk_runner_flags_count(&flags->runner) + (options->operands != NULL) > 1)
        return tk_fail(error, "run takes at most one of %s", choices);
    settings->likeness = TK_DEFAULT_LIKENESS;
    return tk_runner_flags_check(&flags->runner, &settings->timeout, error) &&
           read_policy(flags->policy, &settings->policy, error) &&
           (!flags->likeness ||
            tk_options_number("--alike", flags->likeness, "", 1, "a number from 0 to 1",
                              &settings->likeness, error)) &&
           (!flags->budget || tk_budget_read(flags->budget, &(TkBudget){0}, error)) &&
           (!flags->report_path || tk_options_check_output(options, flags->report_path, error));
}

static GPtrArray *list_jobs(const Flags *flags, const TkOptions *options, TkSuite *suite,
                            GError **error) {
    TkSuiteSource source = tk_runner_flags_source(&flags->runner);
    if (source.runner) {
        GPtrArray *jobs = tk_jobs_listed_for(NULL, source.runner, source.path, TRUE, error);
        if (jobs)
            tk_jobs_follow_store(jobs, suite);
        return jobs;
    }
    if (options->operands)
        return tk_jobs_from_template(suite, (const char **)options->operands, error);
    if (!tk_checkout_follow(options, suite, error))
        return NULL;
    tk_stored_commands_tell(suite, NULL);
    return tk_jobs_as_recorded(suite, NULL, TRUE, error);
}

static GArray *pick_tests(const Flags *flags, const TkPlanning *planning, GError **error) {
    return flags->budget ? tk_planning_select(planning, flags->budget, error)
                         : tk_order(planning->orderer, (TkOrderRule){planning->orderer->is_relevant,
                                                                     .room = INFINITY});
}

/* To list a suite again would already run what the store names. */
static gboolean print_commands(const Flags *flags, const TkOptions *options,
                               const TkPlanning *planning, GError **error) {
    if (tk_runner_flags_count(&flags->runner) > 0 || options->operands) {
        g_autoptr(GPtrArray) jobs = list_jobs(flags, options, planning->suite, error);
        if (jobs)
            tk_job_commands_print(jobs, options->format);
        return jobs != NULL;
    }
    g_autoptr(GArray) picks = tk_checkout_follow(options, planning->suite, error)
                                  ? pick_tests(flags, planning, error)
                                  : NULL;
    if (!picks)
        return FALSE;
    g_autofree gboolean *is_picked = g_new0(gboolean, tk_suite_size(planning->suite));
    for (guint index = 0; index < picks->len; index++)
        is_picked[tk_pick_at(picks, index)->test] = TRUE;
    tk_stored_commands_print(planning->suite, is_picked, options->format);
    return TRUE;
}

static void tell_failure(const TkTest *test) {
    tk_progress_clear();
    tk_record_report_failure(test, TRUE);
}

static void tell_news(const char *heading, char *const *names, guint count) {
    tk_progress_clear();
    tk_notice_list(heading, names, count);
}

static const TkRunObserver observer = {tk_progress_show, tell_failure, tell_news};

static void print_results(const TkRunState *state, TkTableFormat format) {
    g_autoptr(TkTable) table = tk_table_new(format, "test outcome seconds reason");
    guint outcomes[TK_OUTCOME_COUNT] = {0};
    for (guint index = 0; index < state->results->len; index++) {
        const TkTest *test = state->results->pdata[index];
        const TkRun *run = tk_test_latest_run(test);
        const char *note = g_hash_table_lookup(state->notes, test->name);
        g_autofree char *cause =
            g_strndup(run->message, run->message ? strcspn(run->message, "\n") : 0);
        g_autofree char *reason = g_strconcat(note, *note && cause ? "; " : "", cause, NULL);
        tk_table_add_text(table, test->name);
        tk_table_add_text(table, tk_outcome_name(run->outcome));
        tk_table_add_real(table, run->seconds, 3);
        tk_table_add_text(table, *reason ? reason : NULL);
        outcomes[run->outcome]++;
    }
    tk_table_print(table);
    g_autoptr(GString) summary = g_string_new(NULL);
    for (TkOutcome outcome = 0; outcome < TK_OUTCOME_COUNT; outcome++) {
        if (outcomes[outcome] > 0)
            tk_list_append(summary, "%u %s", outcomes[outcome], tk_outcome_name(outcome));
    }
    tk_notice("%s", summary->len > 0 ? summary->str : "no test was run");
}

static gboolean keep_results(const Flags *flags, TkStore *store, const TkRunState *state,
                             GError **error) {
    g_autoptr(GPtrArray) unmatched = g_ptr_array_new();
    for (guint index = 0, number = 0; store && index < state->ran->len; index++) {
        char *name = ((const TkTest *)state->ran->pdata[index])->name;
        if (!tk_suite_find(state->suite, name, &number))
            g_ptr_array_add(unmatched, name);
    }
    tk_notice_list("not saved, as the store has no such test: they are new, or commands whose "
                   "tests only \"testkin record\" tells apart",
                   (char **)unmatched->pdata, unmatched->len);
    g_autofree char *xml = flags->report_path ? tk_junit_xml(state->results) : NULL;
    return (!xml || tk_file_replace(flags->report_path, xml, error)) &&
           (!store || tk_store_add_runs(store, state->ran, FALSE, error));
}

static TkExit run(const Flags *flags, const TkOptions *options, Settings settings,
                  const TkPlanning *planning, GError **error) {
    g_autoptr(GPtrArray) jobs = list_jobs(flags, options, planning->suite, error);
    if (!jobs || !tk_run_leave_out_unlisted(planning->orderer, jobs, &observer, error))
        return TK_EXIT_BAD_INPUT;
    g_autoptr(GArray) picks = pick_tests(flags, planning, error);
    g_autoptr(TkStore) store =
        picks && flags->saves ? tk_store_open(options->store_path, TK_STORE_WRITE, error) : NULL;
    if (!picks || *error)
        return TK_EXIT_BAD_INPUT;
    if (picks->len < tk_suite_size(planning->suite)) {
        g_autofree char *share = tk_planning_describe_share(planning, picks);
        tk_notice("selected %s", share);
    }
    g_autoptr(TkSession) session = tk_session_for_outcomes(settings.timeout);
    g_autoptr(TkRunState) state =
        tk_run_state_new(planning->orderer, settings.policy, settings.likeness, session, &observer);
    state->has_waves = !flags->is_whole;
    tk_interrupt_catch();
    g_autoptr(GError) cause = NULL;
    tk_run_jobs(state, jobs, picks, flags->runner.threads, &cause);
    tk_progress_clear();
    if (!cause || tk_error_is(cause, TK_ERROR_INTERRUPTED)) {
        print_results(state, options->format);
        if (!keep_results(flags, store, state, error))
            return TK_EXIT_BAD_INPUT;
    }
    if (cause) {
        tk_fail_from(error, &cause);
        return TK_EXIT_BAD_INPUT;
    }
    if (picks->len > 0 && state->ran->len == 0) {
        tk_fail(error, "none of the tests could be run");
        return TK_EXIT_BAD_INPUT;
    }
    return state->first_failure ? TK_EXIT_FAILED : TK_EXIT_DONE;
}

TkExit tk_command_run(const TkCommand *command, GStrv arguments, GError **error) {
    g_auto(Flags) flags = {.runner.threads = 1};
    g_auto(TkOptions) options = {0};
    g_auto(TkPlanning) planning = {0};
    Settings settings = {0};
    if (!parse_flags(command, arguments, &flags, &options, error) ||
        !read_settings(&flags, &options, &settings, error) ||
        !tk_planning_load(&planning, &flags.planning, &options, 0, error))
        return TK_EXIT_BAD_INPUT;
    if (!options.operands)
        planning.billing = (TkBilling){flags.is_whole ? tk_run_job_of : tk_run_unit_of, TRUE};
    if (flags.is_dry)
        return print_commands(&flags, &options, &planning, error) ? TK_EXIT_DONE
                                                                  : TK_EXIT_BAD_INPUT;
    return run(&flags, &options, settings, &planning, error);
}
