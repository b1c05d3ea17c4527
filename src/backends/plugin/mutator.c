#include "backends/plugin/mutator.h"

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
    GHashTable *unlisted; /* a GPtrArray of TkMutant for each TkFunction */
    TkPluginServers *servers;
    GMutex mutex;
    GHashTable *controls; /* by TkTest */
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

gboolean tk_plugin_understands(const TkPlugin *plugin, const TkRecipe *recipe) {
    return g_strv_length(recipe->words) == TK_PLUGIN_WORD_COUNT &&
           g_str_equal(recipe->words[TK_PLUGIN_WORD_VERSION], plugin->version);
}

gpointer tk_plugin_mutator_start(const TkPlugin *plugin, TkSuite *suite) {
    Mutator *mutator = g_new(Mutator, 1);
    *mutator =
        (Mutator){suite, g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref),
                  tk_plugin_servers_new(plugin, suite),
                  .controls = g_hash_table_new_full(NULL, NULL, NULL, free_control)};
    g_mutex_init(&mutator->mutex);
    for (guint number = 0; number < suite->mutants->all->len; number++) {
        TkMutant *mutant = suite->mutants->all->pdata[number];
        const TkFunction *function =
            mutant->site == TK_NO_SITE ? NULL : tk_sites_get(suite->sites, mutant->site)->function;
        if (!g_hash_table_contains(mutator->unlisted, function))
            g_hash_table_insert(mutator->unlisted, (gpointer)function, g_ptr_array_new());
        g_ptr_array_add(g_hash_table_lookup(mutator->unlisted, function), mutant);
    }
    return mutator;
}

void tk_plugin_mutator_stop(gpointer state) {
    Mutator *mutator = state;
    tk_plugin_servers_free(mutator->servers);
    g_hash_table_unref(mutator->controls);
    g_hash_table_unref(mutator->unlisted);
    g_mutex_clear(&mutator->mutex);
    g_free(mutator);
}

gboolean tk_plugin_mutator_list(gpointer state, const TkTest *test, G_GNUC_UNUSED gboolean will_run,
                                G_GNUC_UNUSED GError **error) {
    Mutator *mutator = state;
    for (gsize kind = 0; kind < G_N_ELEMENTS(tk_reached_kinds); kind++) {
        const TkFeatureSet *blocks = test->profile.sets[tk_reached_kinds[kind]];
        for (gsize index = 0; index < tk_feature_set_size(blocks); index++) {
            const TkSite *site =
                tk_sites_get(mutator->suite->sites, tk_feature_site(blocks->features[index]));
            const GPtrArray *mutants =
                site->function ? g_hash_table_lookup(mutator->unlisted, site->function) : NULL;
            for (guint own = 0; mutants && own < mutants->len; own++)
                ((TkMutant *)mutants->pdata[own])->is_listed = TRUE;
            if (mutants)
                g_hash_table_remove(mutator->unlisted, site->function);
        }
    }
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
    json_t *reply = tk_plugin_server_ask(
        bench->server, own, RUNS_IN_AN_ORDER * seconds_for_a_control(bench->setup.test),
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
    json_t *order = json_pack("{sssfsb}", "open", test->name, "seconds",
                              seconds_for_a_control(test), "is_late", is_late);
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

/* Takes the functions of the test's blocks out of `ids`. Returns one that was not there. */
static const TkFunction *remove_functions(GHashTable *ids, const TkTest *test, TkKind kind,
                                          const TkSites *sites) {
    g_autoptr(GHashTable) functions = tk_profile_functions(&test->profile, kind, sites);
    const TkFunction *missing = NULL;
    GHashTableIter iterator;
    const TkFunction *function = NULL;
    g_hash_table_iter_init(&iterator, functions);
    while (g_hash_table_iter_next(&iterator, (gpointer *)&function, NULL)) {
        if (!g_hash_table_remove(ids, TK_AS_KEY(function->code_hash)) &&
            (!missing || tk_function_compare_names(function, missing) < 0))
            missing = function;
    }
    return missing;
}

/* A verdict rests on the profile, so that must be what the test does here. */
static gboolean check_functions(const TkTest *test, const TkSites *sites, const json_t *reply,
                                GError **error) {
    g_autoptr(GHashTable) run = set_of(json_object_get(reply, "functions"));
    const TkFunction *missing = remove_functions(run, test, TK_KIND_BLOCK, sites);
    remove_functions(run, test, TK_KIND_BORROWED, sites);
    if (missing && !json_is_true(json_object_get(reply, "has_children")))
        return tk_fail_with(error, TK_ERROR_COMMAND_FAILED,
                            "alone it does not run %s, as it did when it was recorded",
                            missing->name);
    return g_hash_table_size(run) == 0 ||
           tk_fail_with(error, TK_ERROR_COMMAND_FAILED,
                        "alone it runs functions that it did not run when it was recorded");
}

static const Control *find_control(Bench *bench, GError **error) {
    Mutator *mutator = bench->mutator;
    const TkTest *test = bench->setup.test;
    g_mutex_lock(&mutator->mutex);
    Control *control = g_hash_table_lookup(mutator->controls, test);
    g_mutex_unlock(&mutator->mutex);
    g_autoptr(json_t) reply = control ? NULL : open_test(bench, TRUE, error);
    if (!reply || !check_functions(test, mutator->suite->sites, reply, error))
        return control;
    gboolean has_children = json_is_true(json_object_get(reply, "has_children"));
    control = g_new(Control, 1);
    *control = (Control){json_deep_copy(json_object_get(reply, "control")),
                         has_children ? NULL : set_of(json_object_get(reply, "mutants")),
                         json_is_true(json_object_get(reply, "varies"))};
    g_mutex_lock(&mutator->mutex);
    g_hash_table_insert(mutator->controls, (gpointer)test, control);
    g_mutex_unlock(&mutator->mutex);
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
    const char *colon = strrchr(mutant->name, ':');
    guint64 key = g_ascii_strtoull(colon ? colon + 1 : "", NULL, 10);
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
