/* `explore`, and Hyperion's --analyze, which is the same without a store. */
#include "cli/explore_plan.h"
#include "cli/explore_report.h"
#include "cli/messages.h"
#include "cli/progress.h"
#include "explore/tools.h"
#include "formats/formats.h"
#include "util/error.h"
#include "util/interrupt.h"
#include "util/strings.h"

#include <math.h>
#include <stdlib.h>

typedef enum {
    BOUND_RUNS,
    BOUND_TIME,
    BOUND_DEPTH,
    BOUND_EVENTS,
    BOUND_RUN_TIME,
    BOUND_SOLVER_TIME,
    BOUND_COUNT,
} Bound;

static const struct {
    const char *option;
    double usual;
    double most;
    const char *argument;
    const char *help;
} bounds[BOUND_COUNT] = {
    {"--runs", 64, 1e6, "N", "Run a test at most so often (default 64)"},
    {"--time", 30, 1e6, "SECONDS", "Explore a test for at most so long (default 30)"},
    {"--depth", 100, 1e6, "N", "Branch at most so often on one path (default 100)"},
    {"--events", 200000, 2e7, "N", "End a run after so many events (default 200000)"},
    {"--run-time", 5, 1e6, "SECONDS", "End a run after so long (default 5)"},
    {"--solver-time", 1, 1e6, "SECONDS", "Give up a query after so long (default 1)"},
};

typedef struct {
    char *bounds[BOUND_COUNT];
    GStrv globs;
    GStrv jvm_options;
    int threads;
    gboolean has_fixture_inputs;
    gboolean lists_arcs;
    gboolean has_no_sandbox;
    TkExploreTools tools; /* found, not given */
} Flags;

static void clear_flags(Flags *flags) {
    for (Bound bound = 0; bound < BOUND_COUNT; bound++)
        g_free(flags->bounds[bound]);
    g_strfreev(flags->globs);
    g_strfreev(flags->jvm_options);
    tk_explore_tools_clear(&flags->tools);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Flags, clear_flags)

static gboolean parse_flags(const TkCommand *command, GStrv arguments, Flags *flags,
                            TkOptions *options, GError **error) {
    GOptionEntry entries[] = {
        [BOUND_COUNT] = {"test", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &flags->globs,
                         "Explore only such test methods (repeatable)", "GLOB"},
        {"fixture-fields", 0, 0, G_OPTION_ARG_NONE, &flags->has_fixture_inputs,
         "Take the test class's fields as inputs too, null or not, as Hyperion does", NULL},
        {"arcs", 0, 0, G_OPTION_ARG_NONE, &flags->lists_arcs,
         "List the application's conditional arcs and what reached them, in place of the tests",
         NULL},
        {"jobs", 'j', 0, G_OPTION_ARG_INT, &flags->threads,
         "Explore this many modules at once (default: one for each core)", "N"},
        {"jvm-option", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &flags->jvm_options,
         "Pass this to java (repeatable)", "OPTION"},
        {"no-sandbox", 0, 0, G_OPTION_ARG_NONE, &flags->has_no_sandbox,
         "Let explored paths write files and use the network", NULL},
        G_OPTION_ENTRY_NULL};
    for (Bound bound = 0; bound < BOUND_COUNT; bound++)
        entries[bound] =
            (GOptionEntry){bounds[bound].option + 2, .arg = G_OPTION_ARG_FILENAME,
                           &flags->bounds[bound], bounds[bound].help, bounds[bound].argument};
    TkSyntax syntax = {entries, command->short_name != NULL, 1};
    return tk_options_parse(command, &syntax, arguments, options, error) &&
           (flags->threads > 0 ||
            tk_fail(error, "-j takes a number from 1 on, not %d", flags->threads));
}

/* Those that are not given stay NAN. */
static gboolean read_bounds(const Flags *flags, double *values, GError **error) {
    for (Bound bound = 0; bound < BOUND_COUNT; bound++) {
        gboolean is_count = g_str_equal(bounds[bound].argument, "N");
        g_autofree char *wanted = g_strdup_printf(
            "a number%s up to %.0f", is_count ? "" : " of seconds", bounds[bound].most);
        values[bound] = NAN;
        if (flags->bounds[bound] &&
            !tk_options_number(bounds[bound].option, flags->bounds[bound], is_count ? "" : "s",
                               bounds[bound].most, wanted, &values[bound], error))
            return FALSE;
    }
    return TRUE;
}

/* An option goes before the configuration. */
static TkExploreOptions settle(const Flags *flags, const TkExplorePlan *plan, double *values) {
    values[BOUND_DEPTH] = isnan(values[BOUND_DEPTH]) ? plan->depth : values[BOUND_DEPTH];
    values[BOUND_TIME] = isnan(values[BOUND_TIME]) ? plan->seconds : values[BOUND_TIME];
    for (Bound bound = 0; bound < BOUND_COUNT; bound++)
        values[bound] = isnan(values[bound]) ? bounds[bound].usual : values[bound];
    return (TkExploreOptions){{flags->tools.java, flags->tools.agent,
                               (const char **)flags->jvm_options, !flags->has_no_sandbox,
                               (guint)values[BOUND_EVENTS], values[BOUND_RUN_TIME],
                               values[BOUND_TIME] + values[BOUND_RUN_TIME]},
                              {(guint)values[BOUND_RUNS], (guint)values[BOUND_DEPTH],
                               values[BOUND_TIME], flags->has_fixture_inputs},
                              flags->tools.solver,
                              values[BOUND_SOLVER_TIME],
                              (const char **)plan->left_out,
                              flags->threads,
                              tk_progress_show};
}

static TkSuite *take_facts(const TkExploration *exploration) {
    TkSuite *suite = tk_suite_new();
    for (guint index = 0; index < exploration->tests->len; index++) {
        TkExploredTest *test = exploration->tests->pdata[index];
        if (test->facts)
            tk_suite_ensure(suite, test->name)->facts = g_steal_pointer(&test->facts);
    }
    return suite;
}

static gboolean write_facts(const TkSuite *suite, const char *path, GError **error) {
    g_autofree char *text = NULL;
    FILE *output = path ? open_memstream(&text, &(size_t){0}) : stdout;
    tk_facts_write(suite, output);
    return !path || (fclose(output) == 0 && tk_file_replace(path, text, error));
}

static gboolean store_facts(TkStore *store, const TkSuite *suite, const TkExplorePlan *plan,
                            GError **error) {
    guint retired = 0;
    gboolean is_stored =
        tk_store_add_explored(store, plan->suite, suite, plan->is_whole, &retired, error);
    if (is_stored && retired > 0)
        tk_notice("%u test%s of an earlier exploration got no facts, and will no longer be used",
                  retired, tk_plural(retired));
    return is_stored;
}

static TkExit conclude(const TkExploration *exploration, TkStore *store, const TkExplorePlan *plan,
                       GError **error) {
    gboolean has_failures = FALSE;
    for (guint index = 0; index < exploration->tests->len; index++)
        has_failures |= ((TkExploredTest *)exploration->tests->pdata[index])->failure != NULL;
    g_autoptr(TkSuite) suite = take_facts(exploration);
    if (tk_suite_size(suite) == 0)
        tk_fail(error, "no test has facts%s",
                has_failures ? ": check the class path and the JDK" : "");
    else if (tk_suite_size(suite) > 0 && (!store || store_facts(store, suite, plan, error)) &&
             (plan->output_path || !store))
        write_facts(suite, plan->output_path, error);
    return *error ? TK_EXIT_BAD_INPUT : has_failures ? TK_EXIT_FAILED : TK_EXIT_DONE;
}

TkExit tk_command_explore(const TkCommand *command, GStrv arguments, GError **error) {
    g_auto(Flags) flags = {.threads = (int)g_get_num_processors()};
    g_auto(TkOptions) options = {0};
    double values[BOUND_COUNT];
    if (!parse_flags(command, arguments, &flags, &options, error) ||
        !read_bounds(&flags, values, error) || !tk_explore_tools_find(&flags.tools, error))
        return TK_EXIT_BAD_INPUT;
    g_autoptr(TkStore) store =
        command->short_name ? NULL : tk_store_open(options.store_path, TK_STORE_WRITE, error);
    g_auto(TkExplorePlan) plan = {0};
    if (*error || !tk_explore_plan_make(&options, flags.globs, &plan, error))
        return TK_EXIT_BAD_INPUT;
    TkExploreOptions settings = settle(&flags, &plan, values);
    g_auto(TkExploration) exploration = {0};
    g_autoptr(GError) cause = NULL;
    tk_interrupt_catch();
    plan.is_whole &= tk_explore(plan.plans, &settings, &exploration, &cause);
    tk_progress_clear();
    gboolean was_interrupted = tk_error_is(cause, TK_ERROR_INTERRUPTED);
    gboolean is_done = !cause || was_interrupted;
    if (is_done && (store || plan.output_path) && flags.lists_arcs)
        tk_explore_report_arcs(&exploration, plan.plans, options.format);
    else if (is_done && (store || plan.output_path))
        tk_explore_report_tests(&exploration, options.format);
    if (is_done)
        tk_explore_report_summary(&exploration, plan.plans);
    TkExit status = conclude(&exploration, store, &plan, error);
    if (was_interrupted)
        tk_notice("interrupted; the finished tests have their facts");
    if (cause) {
        g_clear_error(error);
        tk_fail_from(error, &cause);
    }
    return *error ? TK_EXIT_BAD_INPUT : status;
}
