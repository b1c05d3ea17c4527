#include "explore/explorer.h"

#include "explore/path_tree.h"
#include "suite/test.h"
#include "util/error.h"
#include "util/folder.h"
#include "util/strings.h"

#include <string.h>

typedef struct {
    const TkExploreOptions *options;
    const GArray *plans;
    guint method_count;
    GMutex mutex; /* guards the rest */
    TkExploration *result;
    guint next_plan;
    guint methods_done;
    GError *error;
} Shared;

typedef struct {
    Shared *shared;
    TkSolver *solver;
    const TkModulePlan *plan;
    TkWorker *worker;
} Explorer;

static void free_test(gpointer data) {
    TkExploredTest *test = data;
    g_free(test->name);
    g_clear_pointer(&test->facts, tk_facts_free);
    g_free(test->failure);
    g_free(test->bounds);
    g_free(test);
}

static void note_replays(TkExploration *result, const GPtrArray *replays, TkExploredTest *test) {
    g_autoptr(GHashTable) unmodelled = g_hash_table_new(NULL, NULL);
    for (guint number = 0; number < replays->len; number++) {
        const TkReplay *replay = replays->pdata[number];
        test->has_other_threads |= replay->has_other_threads;
        for (guint index = 0; index < replay->arcs->len; index++) {
            gpointer key = tk_arc_key(g_array_index(replay->arcs, TkArcTaken, index));
            if (number == 0 || !g_hash_table_contains(result->arcs, key))
                g_hash_table_insert(
                    result->arcs, key,
                    GUINT_TO_POINTER(number == 0 ? TK_REACHED_BY_TEST : TK_REACHED_BY_EXPLORING));
        }
        test->unmodelled += replay->unmodelled->len;
        for (guint index = 0; index < replay->unmodelled->len; index++) {
            gpointer name = replay->unmodelled->pdata[index];
            guint count = GPOINTER_TO_UINT(g_hash_table_lookup(result->unmodelled, name));
            if (g_hash_table_add(unmodelled, name))
                g_hash_table_insert(result->unmodelled, name, GUINT_TO_POINTER(count + 1));
        }
    }
}

/* The first line, and the last cause. */
static char *describe_failure(const TkWorkerRun *run) {
    const char *message = run->message && *run->message ? run->message : "its method left no trace";
    const char *cause = g_strrstr(message, "\nCaused by: ");
    cause = cause ? cause + 1 : "";
    return g_strdup_printf("%.*s%s%.*s", (int)strcspn(message, "\n"), message, *cause ? "; " : "",
                           (int)strcspn(cause, "\n"), cause);
}

static gboolean explore_test(const Explorer *explorer, const TkTestMethod *method,
                             const TkWorkerRun *own, GError **error) {
    Shared *shared = explorer->shared;
    g_auto(TkPathSearch) search = {0};
    if (own->trace && !tk_search_paths(&shared->options->search, explorer->worker, explorer->solver,
                                       method, own, &search, error))
        return FALSE;
    /* A class whose set-up fails reports that under its own name. */
    TkExploredTest test = {strchr(own->name, ':')
                               ? g_strdup(own->name)
                               : g_strconcat(method->class, ":", method->method, NULL),
                           explorer->plan, .counts = search.counts};
    const char *ending = own->trace ? ((TkReplay *)search.replays->pdata[0])->ending : NULL;
    gboolean was_stopped =
        g_strcmp0(ending, TK_BREAK_RUN_TIME) == 0 || g_strcmp0(ending, TK_BREAK_EXIT) == 0;
    if (!own->trace ||
        (g_strcmp0(own->outcome, tk_outcome_name(TK_OUTCOME_PASSED)) != 0 && !was_stopped))
        test.failure = describe_failure(own);
    if (own->trace) {
        test.facts = tk_path_tree_facts(search.replays, shared->options->left_out, &test.paths);
        if (test.failure)
            tk_facts_add_mark(test.facts, (TkMark){tk_facts_own_path(test.facts), 0,
                                                   TK_MARK_CUT_SHORT, "failure"});
        test.calls = test.facts->calls->len;
        g_ptr_array_add(search.bounds, NULL);
    }
    test.bounds = own->trace ? g_strjoinv(",", (GStrv)search.bounds->pdata)
                             : g_strdup(own->outcome ? "set-up" : "crash");
    G_GNUC_UNUSED g_autoptr(GMutexLocker) lock = g_mutex_locker_new(&shared->mutex);
    if (own->trace)
        note_replays(shared->result, search.replays, &test);
    g_ptr_array_add(shared->result->tests, g_memdup2(&test, sizeof test));
    return TRUE;
}

static void add_name(Shared *shared, GPtrArray *names, const char *name) {
    G_GNUC_UNUSED g_autoptr(GMutexLocker) lock = g_mutex_locker_new(&shared->mutex);
    tk_strings_add_sorted(names, name);
}

static gboolean explore_method(const Explorer *explorer, const TkTestMethod *method,
                               const GPtrArray *runs, GError **error) {
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint index = 0; index < runs->len; index++) {
        const TkWorkerRun *run = runs->pdata[index];
        gboolean is_tear_down = index > 0 && !run->trace && !strchr(run->name, '[');
        if (is_tear_down)
            continue;
        if (g_strcmp0(run->outcome, tk_outcome_name(TK_OUTCOME_SKIPPED)) == 0 ||
            !g_hash_table_add(names, run->name))
            add_name(explorer->shared, explorer->shared->result->passed_over, run->name);
        else if (!explore_test(explorer, method, run, error))
            return FALSE;
    }
    Shared *shared = explorer->shared;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) lock = g_mutex_locker_new(&shared->mutex);
    shared->options->observer(++shared->methods_done, shared->method_count);
    return !shared->error || tk_fail(error, "another module has failed");
}

/* All the tests' own paths come first, before any explored one can spoil static state. */
static gboolean explore_module(const Explorer *explorer, GError **error) {
    const GPtrArray *methods = explorer->plan->tests;
    g_autoptr(GPtrArray) own = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    for (guint index = 0; index < methods->len; index++) {
        GPtrArray *runs = tk_worker_run(explorer->worker, methods->pdata[index], "", NULL, error);
        if (!runs)
            return FALSE;
        g_ptr_array_add(own, runs);
    }
    for (guint index = 0; index < methods->len; index++) {
        if (!explore_method(explorer, methods->pdata[index], own->pdata[index], error))
            return FALSE;
        g_ptr_array_set_size(own->pdata[index], 0);
    }
    const GPtrArray *untraced = tk_worker_untraced(explorer->worker);
    for (guint index = 0; index < untraced->len; index++)
        add_name(explorer->shared, explorer->shared->result->untraced, untraced->pdata[index]);
    return TRUE;
}

/* A solver of its own gives a module the same answers, whichever were explored before it. */
static gboolean explore_plan(Shared *shared, const TkModulePlan *plan, GError **error) {
    const TkExploreOptions *options = shared->options;
    g_autoptr(TkSolver) solver = tk_solver_new(options->solver, options->query_seconds, error);
    g_autoptr(TkFolder) folder = solver ? tk_folder_new(error) : NULL;
    g_autoptr(TkWorker) worker = folder ? tk_worker_new(&options->worker, plan->classes->module,
                                                        plan->classes, folder->path, error)
                                        : NULL;
    return worker && explore_module(&(Explorer){shared, solver, plan, worker}, error);
}

static const TkModulePlan *take_plan(Shared *shared) {
    G_GNUC_UNUSED g_autoptr(GMutexLocker) lock = g_mutex_locker_new(&shared->mutex);
    if (shared->error || shared->next_plan == shared->plans->len)
        return NULL;
    return &g_array_index(shared->plans, TkModulePlan, shared->next_plan++);
}

static gpointer work(gpointer data) {
    Shared *shared = data;
    for (const TkModulePlan *plan = NULL; (plan = take_plan(shared));) {
        g_autoptr(GError) error = NULL;
        if (explore_plan(shared, plan, &error))
            continue;
        G_GNUC_UNUSED g_autoptr(GMutexLocker) lock = g_mutex_locker_new(&shared->mutex);
        if (!shared->error)
            shared->error = g_steal_pointer(&error);
    }
    return NULL;
}

static int compare_tests(gconstpointer first, gconstpointer second) {
    const TkExploredTest *left = *(const TkExploredTest *const *)first;
    const TkExploredTest *right = *(const TkExploredTest *const *)second;
    int order = strcmp(left->name, right->name);
    return order != 0 ? order : (left->plan > right->plan) - (left->plan < right->plan);
}

/* As in a recording, a name that another module has used gets a number. */
static void make_names_distinct(GPtrArray *tests) {
    g_ptr_array_sort(tests, compare_tests);
    for (guint index = 1, first = 0; index < tests->len; index++) {
        TkExploredTest *test = tests->pdata[index];
        const char *name = ((TkExploredTest *)tests->pdata[first])->name;
        first = g_str_equal(test->name, name) ? first : index;
        if (first < index) {
            g_free(test->name);
            test->name = g_strdup_printf("%s[#%u]", name, index - first + 1);
        }
    }
}

gboolean tk_explore(const GArray *plans, const TkExploreOptions *options,
                    TkExploration *exploration, GError **error) {
    *exploration =
        (TkExploration){g_ptr_array_new_with_free_func(free_test), g_hash_table_new(NULL, NULL),
                        g_hash_table_new(NULL, NULL), tk_strings_new(), tk_strings_new()};
    Shared shared = {options, plans, .result = exploration};
    for (guint index = 0; index < plans->len; index++)
        shared.method_count += g_array_index(plans, TkModulePlan, index).tests->len;
    g_mutex_init(&shared.mutex);
    g_autoptr(GPtrArray) threads = g_ptr_array_new();
    while (threads->len < MIN(options->threads, plans->len))
        g_ptr_array_add(threads, g_thread_new("explorer", work, &shared));
    for (guint index = 0; index < threads->len; index++)
        g_thread_join(threads->pdata[index]);
    g_mutex_clear(&shared.mutex);
    make_names_distinct(exploration->tests);
    if (shared.error)
        g_propagate_error(error, shared.error);
    return !shared.error;
}

void tk_exploration_clear(TkExploration *exploration) {
    g_clear_pointer(&exploration->tests, g_ptr_array_unref);
    g_clear_pointer(&exploration->arcs, g_hash_table_unref);
    g_clear_pointer(&exploration->unmodelled, g_hash_table_unref);
    g_clear_pointer(&exploration->untraced, g_ptr_array_unref);
    g_clear_pointer(&exploration->passed_over, g_ptr_array_unref);
}
