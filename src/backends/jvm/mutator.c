/* After each run a JVM puts back the files and the project's static state. What lies within
 * libraries it cannot, so no result is taken on trust that such state could have brought about: a
 * test must pass without a mutant just before or just after a kill, and a mutant that it survives
 * must have made a difference. Else the run is repeated in a new JVM. */
#include "backends/jvm/mutator.h"

#include "backends/jvm/control.h"
#include "backends/jvm/setting.h"
#include "backends/plugin/controls.h"
#include "backends/plugin/kinds.h"
#include "backends/plugin/listing.h"
#include "backends/plugin/servers.h"
#include "backends/plugin/work.h"
#include "util/error.h"

/* A first failure loads all that a framework needs to report it. */
#define MORE_SECONDS 3.0

typedef struct {
    TkJavaKeys keys;
    TkPluginListing *listing;
    TkPluginServers *servers;
    TkPluginControls *controls;
} Mutator;

/* It takes a server only for as long as it runs something, so a thread needs only one. */
typedef struct {
    Mutator *mutator;
    TkBenchSetup setup;
    TkJavaControl *control;
} Bench;

static gboolean understands(const TkRecipe *recipe) {
    return tk_plugin_understands(&tk_java_plugin, recipe) &&
           g_strv_length(recipe->words) == TK_JAVA_WORD_COUNT;
}

static gpointer start(TkSuite *suite) {
    Mutator mutator = {tk_java_keys_find(suite), tk_plugin_listing_new(suite),
                       tk_plugin_servers_new(&tk_java_plugin, suite),
                       tk_plugin_controls_new((GDestroyNotify)tk_java_control_free)};
    return g_memdup2(&mutator, sizeof mutator);
}

static void stop(gpointer state) {
    Mutator *mutator = state;
    tk_plugin_servers_free(mutator->servers);
    tk_plugin_controls_free(mutator->controls);
    tk_plugin_listing_free(mutator->listing);
    tk_java_keys_clear(&mutator->keys);
    g_free(mutator);
}

static gboolean list(gpointer state, const TkTest *test, G_GNUC_UNUSED gboolean will_run,
                     GError **error) {
    tk_plugin_listing_add(((Mutator *)state)->listing, test);
    const char *problem = test->recipe->words[TK_JAVA_WORD_PROBLEM];
    return !*problem || tk_fail_with(error, TK_ERROR_NOT_STARTED, "%s", problem);
}

static TkJavaControl *find_control(Mutator *mutator, const TkBenchSetup *setup, GError **error) {
    TkJavaControl *control = tk_plugin_controls_find(mutator->controls, setup->test);
    TkPluginServer *server =
        control ? NULL : tk_plugin_servers_take(mutator->servers, setup, error);
    if (!server)
        return control;
    control = tk_java_control_new(server, setup, &mutator->keys, error);
    tk_plugin_servers_give_back(mutator->servers, setup->test, server);
    if (control)
        tk_plugin_controls_add(mutator->controls, setup->test, control);
    return control;
}

static gpointer open_bench(gpointer state, const TkBenchSetup *setup, GError **error) {
    Bench bench = {state, *setup, find_control(state, setup, error)};
    return bench.control ? g_memdup2(&bench, sizeof bench) : NULL;
}

static TkBounds bounds_of(const TkJavaControl *control) {
    return tk_bounds_of_mutant(control->steps, control->seconds, 0, MORE_SECONDS);
}

static TkMutantStatus judge(const TkJavaControl *control, const TkJavaRun *run) {
    if (run->is_lost)
        return TK_MUTANT_KILLED_BY_CRASH;
    if (!run->has_fired && !control->varies)
        return TK_MUTANT_NOT_RUN;
    if (!run->has_fired)
        return tk_java_run_has_passed(run) ? TK_MUTANT_SURVIVED : TK_MUTANT_UNSTEADY;
    if (run->starts == 0 || run->outcome == TK_OUTCOME_SKIPPED)
        return TK_MUTANT_FAILED_SETUP;
    if (run->is_late || run->steps > bounds_of(control).steps || run->outcome == TK_OUTCOME_TIMEOUT)
        return TK_MUTANT_KILLED_BY_BOUND;
    if (run->outcome != TK_OUTCOME_PASSED)
        return run->outcome == TK_OUTCOME_FAILED ? TK_MUTANT_KILLED_BY_CHECK
                                                 : TK_MUTANT_KILLED_BY_CRASH;
    if (run->has_other_failure)
        return TK_MUTANT_FAILED_SETUP;
    return control->has_unsteady_output || run->output == control->output
               ? TK_MUTANT_SURVIVED
               : TK_MUTANT_CHANGED_OUTPUT;
}

static gboolean run_mutant(const Bench *bench, TkPluginServer *server, gint64 key, TkJavaRun *run,
                           GError **error) {
    TkBounds bounds = bounds_of(bench->control);
    return tk_java_run(server, &bench->setup, key, bounds, run, error) &&
           (!run->is_stranger ||
            (tk_java_control_run(server, &bench->setup, TK_JAVA_PLAIN, run, error) &&
             tk_java_run(server, &bench->setup, key, bounds, run, error)));
}

/* A busy machine must not make a kill either, and output may hold the time of day. */
static gboolean try_once(const Bench *bench, TkPluginServer *server, gint64 key,
                         TkMutantStatus *status, gboolean *is_sure, GError **error) {
    TkJavaControl *control = bench->control;
    g_auto(TkJavaRun) run = {0};
    if (!run_mutant(bench, server, key, &run, error))
        return FALSE;
    *status = judge(control, &run);
    gboolean is_doubtful = *status == TK_MUTANT_NOT_RUN || run.is_late;
    *is_sure = !is_doubtful && (*status == TK_MUTANT_SURVIVED || run.follows_control);
    if (is_doubtful || run.is_spoilt || (*is_sure && *status != TK_MUTANT_CHANGED_OUTPUT))
        return TRUE;
    if (!tk_java_run(server, &bench->setup, TK_JAVA_PLAIN, bounds_of(control), &run, error))
        return FALSE;
    *is_sure = tk_java_run_has_passed(&run);
    control->has_unsteady_output |= *is_sure && run.output != control->output;
    if (*status == TK_MUTANT_CHANGED_OUTPUT && control->has_unsteady_output)
        *status = TK_MUTANT_SURVIVED;
    return TRUE;
}

static gboolean try_mutant(gpointer data, const TkMutant *mutant, TkMutantStatus *status,
                           GError **error) {
    const Bench *bench = data;
    gint64 key = (gint64)tk_plugin_mutant_key(mutant);
    *status = TK_MUTANT_SURVIVED;
    if (!bench->control->varies && !g_hash_table_contains(bench->control->keys, TK_AS_KEY(key)))
        return TRUE;
    TkPluginServer *server = tk_plugin_servers_take(bench->mutator->servers, &bench->setup, error);
    if (!server)
        return FALSE;
    gboolean is_sure = FALSE;
    gboolean has_run = try_once(bench, server, key, status, &is_sure, error) &&
                       (is_sure || (tk_plugin_server_stop(server, error) &&
                                    try_once(bench, server, key, status, &is_sure, error)));
    tk_plugin_servers_give_back(bench->mutator->servers, bench->setup.test, server);
    return has_run;
}

static gboolean varies(gpointer bench) {
    return ((Bench *)bench)->control->varies;
}

static const GPtrArray *borrowed(gpointer bench) {
    return ((Bench *)bench)->control->borrowed;
}

const TkMutator tk_java_mutator = {
    .understands = understands,
    .start = start,
    .stop = stop,
    .list = list,
    .open = open_bench,
    .try_mutant = try_mutant,
    .varies = varies,
    .borrowed = borrowed,
    .close = g_free,
    .describe_kind = tk_plugin_describe_kind,
};
