#include "backends/jvm/order.h"

#include "backends/jvm/setting.h"
#include "util/error.h"

/* The JVM ends a late run itself, unless it is stuck. */
#define SECONDS_FOR_REPLY 30.0

void tk_java_run_clear(TkJavaRun *run) {
    json_decref(run->reply);
    *run = (TkJavaRun){0};
}

static char *encode(const char *text) {
    return g_base64_encode((const guchar *)text, strlen(text));
}

static gboolean is_set(const json_t *reply, const char *key) {
    return json_is_true(json_object_get(reply, key));
}

static TkJavaRun read_reply(json_t *reply) {
    TkJavaRun run = {.is_stranger = is_set(reply, "is_stranger"),
                     .is_lost = !reply,
                     .is_late = is_set(reply, "is_late"),
                     .is_spoilt = !reply || is_set(reply, "is_spoilt"),
                     .follows_control = is_set(reply, "follows_control"),
                     .follows_mutant = !reply || is_set(reply, "follows_mutant"),
                     .starts = (guint)tk_json_number(reply, "starts"),
                     .has_other_failure = is_set(reply, "has_other_failure"),
                     .message = tk_json_text(reply, "message"),
                     .has_fired = is_set(reply, "has_fired"),
                     .steps = (gint64)tk_json_number(reply, "steps"),
                     .seconds = (double)tk_json_number(reply, "nanoseconds") / 1e9,
                     .output = tk_json_number(reply, "output"),
                     .path = tk_json_number(reply, "path"),
                     .keys = json_object_get(reply, "keys"),
                     .reply = reply};
    if (!tk_outcome_from_name(tk_json_text(reply, "outcome"), &run.outcome))
        run.outcome = TK_OUTCOME_UNKNOWN;
    return run;
}

gboolean tk_java_run(TkPluginServer *server, const TkBenchSetup *setup, gint64 key, TkBounds bounds,
                     TkJavaRun *run, GError **error) {
    GStrv words = setup->test->recipe->words;
    g_autofree char *name = encode(words[TK_JAVA_WORD_NAME]);
    g_autofree char *selector = encode(words[TK_JAVA_WORD_SELECTOR]);
    g_autofree char *order =
        g_strdup_printf("%s %s %" G_GINT64_FORMAT " %" G_GINT64_FORMAT " %.0f", name, selector, key,
                        bounds.steps, bounds.seconds * 1000);
    tk_java_run_clear(run);
    if (!tk_plugin_server_start(server, setup->deadline, error))
        return FALSE;
    g_autoptr(GError) cause = NULL;
    *run = read_reply(tk_plugin_server_ask(server, order, bounds.seconds + SECONDS_FOR_REPLY,
                                           setup->deadline, &cause));
    return !cause || tk_fail_from(error, &cause);
}

gboolean tk_java_run_has_passed(const TkJavaRun *run) {
    return run->outcome == TK_OUTCOME_PASSED && run->starts == 1 && !run->has_other_failure &&
           !run->is_late;
}
