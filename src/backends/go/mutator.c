/* Runs a Go test on mutants. All of them are compiled into its package's program. Go cannot fork,
 * but it starts quickly, so each run is a new process in a new sandbox. */
#include "backends/go/backend.h"

#include "backends/go/build.h"
#include "backends/go/commands.h"
#include "backends/plugin/controls.h"
#include "backends/plugin/kinds.h"
#include "backends/plugin/listing.h"
#include "backends/plugin/recipe.h"
#include "exec/bounds.h"
#include "exec/cell.h"
#include "util/error.h"
#include "util/hash.h"
#include "util/output.h"
#include "verify/mutator.h"

#include <unistd.h>

enum {
    /* The order of a map differs from run to run, but for a small one only now and then. */
    FEWEST_CONTROLS = 2,
    MOST_CONTROLS = 12,
    STATUS_OF_FAILED_TESTS = 1,
};

#define MORE_SECONDS 1.0
#define SECONDS_FOR_CONTROLS 0.2

/* What the runs of a test without a mutant have shown. */
typedef struct {
    guint count;
    GHashTable *switches; /* the keys of the mutants that can make a difference */
    guint64 blocks;       /* a hash of those that it runs */
    guint64 course;       /* and one of their counts and of the switches */
    guint64 steps;
    guint64 bytes;
    double seconds;
    guint64 output;
    gboolean varies;
    _Atomic gboolean has_unsteady_output;
} Control;

typedef struct {
    const TkSuite *suite;
    TkPluginListing *listing;
    TkPluginControls *controls;
} Mutator;

typedef struct {
    TkBenchSetup setup;
    const char *name; /* within its package */
    int memory;
    TkCell *cell;
    Control *control;
} Bench;

static void free_control(gpointer control) {
    g_hash_table_unref(((Control *)control)->switches);
    g_free(control);
}

static gboolean understands(const TkRecipe *recipe) {
    return tk_plugin_understands(&tk_go_plugin, recipe);
}

static gpointer start(TkSuite *suite) {
    Mutator *mutator = g_new(Mutator, 1);
    *mutator = (Mutator){suite, tk_plugin_listing_new(suite), tk_plugin_controls_new(free_control)};
    return mutator;
}

static void stop(gpointer state) {
    Mutator *mutator = state;
    tk_plugin_listing_free(mutator->listing);
    tk_plugin_controls_free(mutator->controls);
    g_free(mutator);
}

static gboolean list(gpointer state, const TkTest *test, G_GNUC_UNUSED gboolean will_run,
                     G_GNUC_UNUSED GError **error) {
    tk_plugin_listing_add(((Mutator *)state)->listing, test);
    return TRUE;
}

static gboolean run(Bench *bench, TkGoHeader order, TkBounds bounds, GError **error) {
    double left = (double)(bench->setup.deadline - g_get_monotonic_time()) / G_USEC_PER_SEC;
    tk_go_memory_reset(bench->memory, order);
    tk_cell_start(bench->cell, bounds.bytes, NULL);
    gboolean has_ended = tk_cell_wait(bench->cell, MIN(bounds.seconds, left));
    return tk_cell_finish(bench->cell, error) &&
           (has_ended || bounds.seconds <= left ||
            tk_fail_with(error, TK_ERROR_OUT_OF_TIME, "time is up"));
}

static gboolean check_outcome(const Bench *bench, GError **error) {
    const TkProcessResult *process = &tk_cell_run(bench->cell)->process;
    g_autoptr(TkSuite) ended = tk_go_read_outcomes(process->output);
    TkOutcome outcome = tk_go_outcome_in(ended, bench->name);
    if (tk_process_has_succeeded(process) && outcome == TK_OUTCOME_PASSED)
        return TRUE;
    g_autoptr(GString) output = g_string_new(process->output->str);
    tk_go_remove_report(output);
    g_auto(GStrv) excerpt = tk_output_excerpt(output->str);
    g_autofree char *cause = g_strjoinv(" / ", excerpt);
    return tk_fail_with(error, TK_ERROR_COMMAND_FAILED,
                        "alone and confined, it does not pass without any mutant (%s)",
                        *cause ? cause : tk_outcome_name(outcome));
}

static gboolean run_control(Bench *bench, GError **error) {
    return run(bench, (TkGoHeader){.mode = TK_GO_MODE_CONTROL},
               tk_bounds_of_control(bench->setup.test), error) &&
           check_outcome(bench, error);
}

/* Adds the ids of the functions that it ran to a set. Returns FALSE if it ran other blocks than the
 * controls before it. */
static gboolean note_control(const Bench *bench, Control *control, GHashTable *functions) {
    const TkCellRun *run = tk_cell_run(bench->cell);
    g_auto(TkGoRecording) recording = tk_go_recording_read(bench->memory);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    Control own = {.output = tk_output_digest(run->process.output)};
    for (guint index = 0; index < recording.rows->len; index++) {
        const TkGoRow *row = &g_array_index(recording.rows, TkGoRow, index);
        gboolean is_switch = row->detail == TK_GO_DETAIL_OF_SWITCH;
        g_hash_table_add(is_switch ? control->switches : functions,
                         TK_AS_KEY(is_switch ? row->key : tk_key_function(row->key)));
        if (!is_switch && g_hash_table_add(seen, TK_AS_KEY(row->key)))
            own.blocks += tk_hash_join(0, row->key);
        own.course += tk_hash_join(tk_hash_join(0, row->key), row->count);
        own.steps += row->count;
    }
    if (control->count++ == 0) {
        control->blocks = own.blocks;
        control->course = own.course;
        control->output = own.output;
    }
    control->varies |= own.course != control->course || recording.is_full;
    control->has_unsteady_output |= own.output != control->output;
    control->steps = MAX(control->steps, own.steps);
    control->bytes = MAX(control->bytes, run->peak_bytes);
    control->seconds = MAX(control->seconds, run->process.seconds);
    return own.blocks == control->blocks;
}

static gboolean run_controls(Bench *bench, Control *control, const TkSites *sites, GError **error) {
    g_autoptr(GHashTable) functions = g_hash_table_new(NULL, NULL);
    while (control->count < FEWEST_CONTROLS ||
           (control->count < MOST_CONTROLS &&
            control->count * control->seconds < SECONDS_FOR_CONTROLS)) {
        if (!run_control(bench, error))
            return FALSE;
        if (!note_control(bench, control, functions))
            return tk_fail_with(error, TK_ERROR_COMMAND_FAILED,
                                "it takes other branches from run to run");
    }
    return tk_plugin_check_functions(bench->setup.test, sites, functions, FALSE, error);
}

static Control *find_control(Mutator *mutator, Bench *bench, GError **error) {
    Control *control = tk_plugin_controls_find(mutator->controls, bench->setup.test);
    if (control)
        return control;
    control = g_new0(Control, 1);
    control->switches = g_hash_table_new(NULL, NULL);
    if (!run_controls(bench, control, mutator->suite->sites, error)) {
        free_control(control);
        return NULL;
    }
    tk_plugin_controls_add(mutator->controls, bench->setup.test, control);
    return control;
}

/* Without a time-out of its own, Go notices a deadlock at once. */
static TkCell *new_cell(const Bench *bench, GError **error) {
    g_auto(TkPluginScope) scope = tk_plugin_scope_of(bench->setup.test);
    const TkGoFunction *function = bench->setup.job->data;
    const TkLaunch *program = tk_go_program_of(function, TK_GO_WITH_MUTANTS, &scope.scope, error);
    if (!program)
        return NULL;
    if (g_strcmp0(tk_json_text(function->build->forms[TK_GO_WITH_MUTANTS].tests, "frame"),
                  bench->setup.test->recipe->words[TK_PLUGIN_WORD_COUNT]) != 0) {
        tk_fail_with(error, TK_ERROR_NOT_STARTED, "its program has changed since it was recorded");
        return NULL;
    }
    g_auto(TkLaunch) launch = {0};
    tk_launch_copy(&launch, program);
    g_autofree char *pattern = tk_go_pattern(bench->name);
    tk_go_choose_test(&launch, pattern);
    tk_go_set_flag(&launch, "-test.timeout", "0");
    return tk_cell_new(bench->setup.sandbox, &launch, bench->memory, TK_GO_VARIABLE, error);
}

static void close_bench(gpointer data) {
    Bench *bench = data;
    g_clear_pointer(&bench->cell, tk_cell_free);
    close(bench->memory);
    g_free(bench);
}

static gpointer open_bench(gpointer state, const TkBenchSetup *setup, GError **error) {
    const TkGoFunction *function = setup->job->data;
    Bench *bench = g_new(Bench, 1);
    *bench =
        (Bench){*setup, tk_test_plain_name(setup->test) + strlen(function->package) + strlen(":"),
                tk_go_memory_new(error)};
    bench->cell = bench->memory < 0 ? NULL : new_cell(bench, error);
    bench->control = bench->cell ? find_control(state, bench, error) : NULL;
    if (!bench->control)
        g_clear_pointer(&bench, close_bench);
    return bench;
}

static TkMutantStatus judge(const Bench *bench) {
    const TkCellRun *run = tk_cell_run(bench->cell);
    g_auto(TkGoRecording) recording = tk_go_recording_read(bench->memory);
    if (!recording.has_met[TK_GO_BEGUN])
        return tk_process_has_succeeded(&run->process) ? TK_MUTANT_NOT_RUN : TK_MUTANT_FAILED_SETUP;
    if (recording.has_met[TK_GO_OUT_OF_STEPS] || run->has_hit_bound ||
        run->process.end == TK_PROCESS_TIMED_OUT)
        return TK_MUTANT_KILLED_BY_BOUND;
    if (!tk_process_has_succeeded(&run->process))
        return run->process.end == TK_PROCESS_EXITED &&
                       run->process.status == STATUS_OF_FAILED_TESTS
                   ? TK_MUTANT_KILLED_BY_CHECK
                   : TK_MUTANT_KILLED_BY_CRASH;
    return bench->control->has_unsteady_output ||
                   tk_output_digest(run->process.output) == bench->control->output
               ? TK_MUTANT_SURVIVED
               : TK_MUTANT_CHANGED_OUTPUT;
}

static gboolean run_mutant(Bench *bench, guint64 key, GError **error) {
    const Control *control = bench->control;
    TkBounds bounds =
        tk_bounds_of_mutant((gint64)control->steps, control->seconds, control->bytes, MORE_SECONDS);
    return run(bench, (TkGoHeader){TK_GO_MODE_MUTANT, key, bounds.steps}, bounds, error);
}

static gboolean try_mutant(gpointer data, const TkMutant *mutant, TkMutantStatus *status,
                           GError **error) {
    Bench *bench = data;
    Control *control = bench->control;
    guint64 key = tk_plugin_mutant_key(mutant);
    *status = TK_MUTANT_SURVIVED;
    if (!control->varies && !g_hash_table_contains(control->switches, TK_AS_KEY(key)))
        return TRUE;
    if (!run_mutant(bench, key, error))
        return FALSE;
    /* A busy machine must not make a kill. */
    if (tk_cell_run(bench->cell)->process.end == TK_PROCESS_TIMED_OUT &&
        !run_mutant(bench, key, error))
        return FALSE;
    *status = judge(bench);
    if (*status != TK_MUTANT_CHANGED_OUTPUT)
        return TRUE;
    /* Output may hold the time of day. */
    if (!run_control(bench, error))
        return FALSE;
    if (tk_output_digest(tk_cell_run(bench->cell)->process.output) != control->output) {
        control->has_unsteady_output = TRUE;
        *status = TK_MUTANT_SURVIVED;
    }
    return TRUE;
}

static gboolean varies(gpointer bench) {
    return ((Bench *)bench)->control->varies;
}

const TkMutator tk_go_mutator = {
    .understands = understands,
    .start = start,
    .stop = stop,
    .list = list,
    .open = open_bench,
    .try_mutant = try_mutant,
    .varies = varies,
    .close = close_bench,
    .describe_kind = tk_plugin_describe_kind,
};
