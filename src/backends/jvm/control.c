#include "backends/jvm/control.h"

#include "backends/plugin/recipe.h"
#include "backends/plugin/work.h"
#include "util/error.h"

enum {
    /* The order of a HashSet of objects differs from run to run, but for a small one not always. */
    FEWEST_CONTROLS = 2,
    MOST_CONTROLS = 8,
};

#define SECONDS_FOR_CONTROLS 0.02

void tk_java_control_free(TkJavaControl *control) {
    g_hash_table_unref(control->keys);
    g_free(control);
}

static gboolean explain(const TkJavaRun *run, const char *circumstance, GError **error) {
    if (tk_java_run_has_passed(run))
        return tk_fail_with(error, TK_ERROR_COMMAND_FAILED,
                            "it leaves something behind that only a new JVM would undo");
    const char *cause = run->is_lost       ? "its JVM ends"
                        : run->is_late     ? "it does not end"
                        : *run->message    ? run->message
                        : run->starts == 0 ? "its framework does not find it"
                        : run->starts > 1  ? "another test has its name"
                                           : tk_outcome_name(run->outcome);
    return tk_fail_with(error, TK_ERROR_COMMAND_FAILED,
                        "%s, it does not pass without any mutant (%s)", circumstance, cause);
}

static gboolean is_clean(const TkJavaRun *run) {
    return tk_java_run_has_passed(run) && !run->is_spoilt;
}

gboolean tk_java_control_run(TkPluginServer *server, const TkBenchSetup *setup, gint64 key,
                             TkJavaRun *run, GError **error) {
    TkBounds bounds = tk_bounds_of_control(setup->test);
    if (!tk_java_run(server, setup, key, bounds, run, error))
        return FALSE;
    if (!is_clean(run) && run->follows_mutant &&
        !(tk_plugin_server_stop(server, error) &&
          tk_java_run(server, setup, key, bounds, run, error)))
        return FALSE;
    return is_clean(run) ||
           explain(run, run->follows_control ? "when it runs again" : "alone and confined", error);
}

static void note_run(TkJavaControl *control, const TkJavaRun *run, gboolean is_first) {
    for (gsize index = 0; index < json_array_size(run->keys); index++)
        control->varies |= g_hash_table_add(
            control->keys, TK_AS_KEY(json_integer_value(json_array_get(run->keys, index))));
    control->varies = !is_first && (control->varies || run->steps != control->steps ||
                                    json_array_size(run->keys) != g_hash_table_size(control->keys));
    control->has_unsteady_output |= !is_first && run->output != control->output;
    control->output = run->output;
    control->steps = MAX(control->steps, run->steps);
    control->seconds = MAX(control->seconds, run->seconds);
}

/* The first run loads classes, and fills the libraries' caches. */
static gboolean run_controls(TkPluginServer *server, const TkBenchSetup *setup,
                             TkJavaControl *control, GError **error) {
    g_auto(TkJavaRun) run = {0};
    if (!tk_java_control_run(server, setup, TK_JAVA_PLAIN, &run, error))
        return FALSE;
    for (guint count = 0;
         count < FEWEST_CONTROLS ||
         (count < MOST_CONTROLS && count * control->seconds < SECONDS_FOR_CONTROLS);
         count++) {
        guint64 path = run.path;
        if (!tk_java_control_run(server, setup, TK_JAVA_WATCHED, &run, error))
            return FALSE;
        if (count > 0 && run.path != path)
            return tk_fail_with(error, TK_ERROR_COMMAND_FAILED,
                                "it takes other branches from run to run");
        note_run(control, &run, count == 0);
    }
    return TRUE;
}

/* A verdict rests on the profile, so a control must run the same methods. To find one invocation, a
 * framework may have to make the arguments of others, so only what the test itself runs can be too
 * much. */
static gboolean check_methods(const TkJavaControl *control, const TkTest *test,
                              const TkSites *sites, GHashTable *methods, GError **error) {
    g_autoptr(GHashTable) recorded = g_hash_table_new(NULL, NULL);
    const TkFeatureSet *blocks = test->profile.sets[TK_KIND_BLOCK];
    for (gsize index = 0; index < tk_feature_set_size(blocks); index++) {
        const TkFunction *function =
            tk_sites_get(sites, tk_feature_site(blocks->features[index]))->function;
        guint64 key = GPOINTER_TO_SIZE(g_hash_table_lookup(methods, function));
        g_hash_table_add(recorded, TK_AS_KEY(key | TK_JAVA_WITHIN_TEST));
        if (key && !g_hash_table_contains(control->keys, TK_AS_KEY(key)) &&
            !g_hash_table_contains(control->keys, TK_AS_KEY(key | TK_JAVA_WITHIN_TEST)))
            return tk_fail_with(error, TK_ERROR_COMMAND_FAILED, TK_PLUGIN_MISSING_FUNCTION,
                                function->name);
    }
    GHashTableIter iterator;
    gpointer key = NULL;
    g_hash_table_iter_init(&iterator, control->keys);
    while (g_hash_table_iter_next(&iterator, &key, NULL)) {
        if (GPOINTER_TO_SIZE(key) & TK_JAVA_WITHIN_TEST && !g_hash_table_contains(recorded, key))
            return tk_fail_with(error, TK_ERROR_COMMAND_FAILED, TK_PLUGIN_MORE_FUNCTIONS);
    }
    return TRUE;
}

TkJavaControl *tk_java_control_new(TkPluginServer *server, const TkBenchSetup *setup,
                                   const TkSites *sites, GHashTable *methods, GError **error) {
    TkJavaControl *control = g_new0(TkJavaControl, 1);
    control->keys = g_hash_table_new(NULL, NULL);
    if (!run_controls(server, setup, control, error) ||
        !check_methods(control, setup->test, sites, methods, error))
        g_clear_pointer(&control, tk_java_control_free);
    return control;
}
