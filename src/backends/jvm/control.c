#include "backends/jvm/control.h"

#include "backends/plugin/work.h"
#include "util/error.h"

enum {
    /* The order of a HashSet of objects differs from run to run, but for a small one not always. */
    FEWEST_CONTROLS = 2,
    MOST_CONTROLS = 8,
};

#define SECONDS_FOR_CONTROLS 0.02

void tk_java_control_free(TkJavaControl *control) {
    g_clear_pointer(&control->borrowed, g_ptr_array_unref);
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

TkJavaControl *tk_java_control_new(TkPluginServer *server, const TkBenchSetup *setup,
                                   const TkJavaKeys *keys, GError **error) {
    TkJavaControl *control = g_new0(TkJavaControl, 1);
    control->keys = g_hash_table_new(NULL, NULL);
    if (run_controls(server, setup, control, error))
        control->borrowed = tk_java_keys_match(keys, setup->test, control->keys, error);
    if (!control->borrowed)
        g_clear_pointer(&control, tk_java_control_free);
    return control;
}
