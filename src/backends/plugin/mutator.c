#include "backends/plugin/mutator.h"

#include "backends/plugin/controls.h"
#include "backends/plugin/listing.h"
#include "backends/plugin/recipe.h"
#include "backends/plugin/servers.h"
#include "backends/plugin/work.h"
#include "util/error.h"

#include <math.h>

enum {
    /* A control also sets up the wide fixtures that another test once paid for. */
    SECONDS_FOR_ANY_CONTROL = 120,
    RUNS_IN_AN_ORDER = 10,
};

/* What the runs of a test without a mutant have shown. */
typedef struct {
    json_t *fields;      /* the plugin's own, which a later server gets back */
    GHashTable *mutants; /* the keys of those that can make a difference; NULL if any can */
    gboolean varies;
} Control;

typedef struct {
    const TkSuite *suite;
    TkPluginListing *listing;
    TkPluginServers *servers;
    TkPluginControls *controls;
} Mutator;

typedef struct {
    Mutator *mutator;
    TkBenchSetup setup;
    const Control *control;
    TkPluginServer *server; /* NULL until it is needed; it has this test open */
} Bench;

static void free_control(gpointer data) {
    Control *control = data;
    json_decref(control->fields);
    g_clear_pointer(&control->mutants, g_hash_table_unref);
    g_free(control);
}

gpointer tk_plugin_mutator_start(const TkPlugin *plugin, TkSuite *suite) {
    Mutator *mutator = g_new(Mutator, 1);
    *mutator = (Mutator){suite, tk_plugin_listing_new(suite), tk_plugin_servers_new(plugin, suite),
                         tk_plugin_controls_new(free_control)};
    return mutator;
}

void tk_plugin_mutator_stop(gpointer state) {
    Mutator *mutator = state;
    tk_plugin_servers_free(mutator->servers);
    tk_plugin_controls_free(mutator->controls);
    tk_plugin_listing_free(mutator->listing);
    g_free(mutator);
}

gboolean tk_plugin_mutator_list(gpointer state, const TkTest *test, G_GNUC_UNUSED gboolean will_run,
                                G_GNUC_UNUSED GError **error) {
    tk_plugin_listing_add(((Mutator *)state)->listing, test);
    return TRUE;
}

static double seconds_for_a_control(const TkTest *test) {
    double seconds = tk_test_latest_run(test)->seconds;
    return SECONDS_FOR_ANY_CONTROL + (isnan(seconds) ? 0 : 10 * seconds);
}

static void give_back_server(Bench *bench) {
    if (bench->server)
        tk_plugin_servers_give_back(bench->mutator->servers, bench->setup.test,
                                    g_steal_pointer(&bench->server));
}

/* Takes `order`. Returns NULL without an error if the server is lost. */
static json_t *ask(Bench *bench, json_t *order, GError **error) {
    g_autoptr(json_t) own = order;
    g_autofree char *line = json_dumps(own, JSON_COMPACT);
    json_t *reply = tk_plugin_server_ask(
        bench->server, line, RUNS_IN_AN_ORDER * seconds_for_a_control(bench->setup.test),
        bench->setup.deadline, error);
    if (!tk_plugin_server_is_running(bench->server))
        give_back_server(bench);
    return reply;
}

/* With `is_late`, the server first tries to set the test up only once for all its runs. */
static json_t *open_test(Bench *bench, gboolean is_late, GError **error) {
    const TkTest *test = bench->setup.test;
    give_back_server(bench);
    bench->server = tk_plugin_servers_take(bench->mutator->servers, &bench->setup, error);
    if (!bench->server)
        return NULL;
    g_autoptr(GError) cause = NULL;
    json_t *order = json_pack("{sssfsb}", "open", tk_test_plain_name(test), "seconds",
                              seconds_for_a_control(test), "is_late", is_late);
    const char *address = test->recipe->words[TK_PLUGIN_WORD_ADDRESS];
    if (address)
        json_object_set_new(order, "address", json_loads(address, 0, NULL));
    if (bench->control)
        json_object_set_new(order, "control", json_deep_copy(bench->control->fields));
    g_autoptr(json_t) reply = ask(bench, order, &cause);
    if (cause)
        tk_fail_from(error, &cause);
    else if (!reply || json_object_get(reply, "problem"))
        tk_fail_with(error, TK_ERROR_COMMAND_FAILED, "%s",
                     reply ? tk_json_text(reply, "problem")
                           : "it ends its runner, even without a mutant");
    else if (is_late && json_object_get(reply, "is_too_late"))
        return open_test(bench, FALSE, error);
    else
        return g_steal_pointer(&reply);
    return NULL;
}

static GHashTable *set_of(const json_t *numbers) {
    GHashTable *set = g_hash_table_new(NULL, NULL);
    for (gsize index = 0; index < json_array_size(numbers); index++)
        g_hash_table_add(set, TK_AS_KEY(json_integer_value(json_array_get(numbers, index))));
    return set;
}

static const Control *find_control(Bench *bench, GError **error) {
    Mutator *mutator = bench->mutator;
    const TkTest *test = bench->setup.test;
    Control *control = tk_plugin_controls_find(mutator->controls, test);
    if (control)
        return control;
    g_autoptr(json_t) reply = open_test(bench, TRUE, error);
    if (!reply)
        return NULL;
    g_autoptr(GHashTable) functions = set_of(json_object_get(reply, "functions"));
    gboolean has_children = json_is_true(json_object_get(reply, "has_children"));
    if (!tk_plugin_check_functions(test, mutator->suite->sites, functions, has_children, error))
        return NULL;
    control = g_new(Control, 1);
    *control = (Control){json_deep_copy(json_object_get(reply, "control")),
                         has_children ? NULL : set_of(json_object_get(reply, "mutants")),
                         json_is_true(json_object_get(reply, "varies"))};
    tk_plugin_controls_add(mutator->controls, test, control);
    return control;
}

gpointer tk_plugin_bench_open(gpointer state, const TkBenchSetup *setup, GError **error) {
    Bench *bench = g_new(Bench, 1);
    *bench = (Bench){state, *setup};
    bench->control = find_control(bench, error);
    if (!bench->control)
        g_clear_pointer(&bench, tk_plugin_bench_close);
    return bench;
}

static TkMutantStatus status_named(const char *name) {
    TkMutantStatus status = TK_MUTANT_STATUS_COUNT - 1;
    while (status > TK_MUTANT_SURVIVED && !g_str_equal(name, tk_mutant_status_name(status)))
        status--;
    return g_str_equal(name, tk_mutant_status_name(status)) ? status : TK_MUTANT_NOT_RUN;
}

static gboolean run_once(Bench *bench, guint64 key, TkMutantStatus *status, gboolean *is_doubtful,
                         GError **error) {
    g_autoptr(json_t) opening = bench->server ? NULL : open_test(bench, FALSE, error);
    if (!bench->server)
        return opening && tk_fail_with(error, TK_ERROR_COMMAND_FAILED, "its server does not last");
    g_autoptr(GError) cause = NULL;
    g_autoptr(json_t) reply = ask(bench, json_pack("{sI}", "mutant", (json_int_t)key), &cause);
    *status = status_named(tk_json_text(reply, "status"));
    *is_doubtful = json_is_true(json_object_get(reply, "is_doubtful"));
    return !cause || tk_fail_from(error, &cause);
}

gboolean tk_plugin_bench_try(gpointer data, const TkMutant *mutant, TkMutantStatus *status,
                             GError **error) {
    Bench *bench = data;
    guint64 key = tk_plugin_mutant_key(mutant);
    *status = TK_MUTANT_SURVIVED;
    if (bench->control->mutants && !g_hash_table_contains(bench->control->mutants, TK_AS_KEY(key)))
        return TRUE;
    gboolean is_doubtful = FALSE;
    return run_once(bench, key, status, &is_doubtful, error) &&
           (!is_doubtful || run_once(bench, key, status, &is_doubtful, error));
}

gboolean tk_plugin_bench_varies(gpointer bench) {
    return ((Bench *)bench)->control->varies;
}

void tk_plugin_bench_close(gpointer bench) {
    give_back_server(bench);
    g_free(bench);
}
