#include "run/waves.h"

#include "record/folder.h"
#include "record/java_filter.h"
#include "record/pytest.h"
#include "suite/strings.h"

#include <string.h>

enum {
    FIRST_WAVE_DIVISOR = 20,
    WAVE_GROWTH = 3,
};

/* A test method, with all its invocations. */
typedef struct {
    TkUnit unit;
    const char *name; /* of its best invocation, as the build tool's JVM gives it */
} Method;

static void free_method(gpointer method) {
    tk_unit_clear(&((Method *)method)->unit);
    g_free(method);
}

/* With pytest's `list` each of its tests stands alone. */
static GPtrArray *find_methods(const TkSuite *suite, const TkUnit *whole,
                               const TkPytestList *list) {
    GPtrArray *methods = g_ptr_array_new_with_free_func(free_method);
    g_autoptr(GHashTable) by_name = tk_string_table_new();
    for (guint index = 0; index < whole->tests->len; index++) {
        guint test = g_array_index(whole->tests, guint, index);
        const char *name = tk_suite_test(suite, test)->name;
        if (list ? !g_hash_table_contains(list->known, name) : g_str_equal(name, whole->job->name))
            continue;
        name = list ? name : tk_test_own_name(tk_suite_test(suite, test));
        g_autofree char *key = g_strndup(name, strcspn(name, list ? "" : "["));
        Method *method = g_hash_table_lookup(by_name, key);
        if (!method) {
            method = g_new(Method, 1);
            *method = (Method){{whole->job, g_array_new(FALSE, FALSE, sizeof(guint))}, name};
            g_ptr_array_add(methods, method);
            g_hash_table_insert(by_name, g_steal_pointer(&key), method);
        }
        g_array_append_val(method->unit.tests, test);
    }
    return methods;
}

/* Deferred methods never share a wave with others. */
static GPtrArray *take_wave(TkRunState *state, GQueue *waiting, guint size) {
    GPtrArray *wave = g_ptr_array_new();
    for (gsize length = 0; waiting->length > 0 && length < TK_LONGEST_JAVA_FILTER;) {
        Method *method = g_queue_peek_head(waiting);
        const Method *first = wave->len > 0 ? wave->pdata[0] : NULL;
        if (first && !first->unit.deferral && (method->unit.deferral || wave->len == size))
            break;
        g_queue_pop_head(waiting);
        TkTurn turn = tk_run_state_decide(state, &method->unit);
        if (turn == TK_TURN_LATER)
            g_queue_push_tail(waiting, method);
        if (turn != TK_TURN_RUN)
            continue;
        g_ptr_array_add(wave, method);
        length += strlen(method->name) + strlen(",+[*]");
    }
    return wave;
}

static gboolean run_names(TkRunState *state, const TkJob *job, const GPtrArray *names,
                          const char *note) {
    g_autoptr(GError) error = NULL;
    g_autofree char *folder = tk_folder_make(&error);
    TkJob *filtered = folder ? tk_java_filter(job, names, folder, &error) : NULL;
    gboolean goes_on = filtered && tk_run_state_run(state, filtered, note, &(gboolean){FALSE});
    g_clear_pointer(&filtered, tk_job_free);
    tk_folder_remove(folder);
    if (error)
        tk_run_state_fail(state, g_steal_pointer(&error));
    return goes_on;
}

static gboolean run_pytest(TkRunState *state, const TkJob *job, const TkPytestList *list,
                           GPtrArray *arguments, const char *note) {
    g_ptr_array_add(arguments, NULL);
    g_auto(GStrv) command =
        tk_pytest_command(list->command, (const char **)arguments->pdata, (const char *[]){NULL});
    TkJob *part = tk_job_new(job->name, TK_RUNNER_PYTEST, (const char **)command);
    g_free(part->launch.folder);
    part->launch.folder = g_strdup(job->launch.folder);
    gboolean goes_on = tk_run_state_run(state, part, note, &(gboolean){FALSE});
    tk_job_free(part);
    return goes_on;
}

static gboolean run_wave(TkRunState *state, const TkJob *job, const TkPytestList *list,
                         const GPtrArray *wave) {
    g_autoptr(GPtrArray) names = tk_strings_new();
    for (guint index = 0; index < wave->len; index++) {
        const char *name = ((const Method *)wave->pdata[index])->name;
        g_ptr_array_add(names, list ? tk_pytest_argument(list, name) : g_strdup(name));
    }
    const char *note = ((const Method *)wave->pdata[0])->unit.deferral
                           ? "deferred: like a test that failed"
                           : NULL;
    return list ? run_pytest(state, job, list, names, note) : run_names(state, job, names, note);
}

/* Filters miss some methods, as those of a parameterized class within another. Such a class runs
 * whole, unless its set-up has failed. */
static gboolean run_missed_classes(TkRunState *state, const TkJob *job, const GPtrArray *methods) {
    g_autoptr(GPtrArray) classes = tk_strings_new();
    gsize length = 0;
    for (guint index = 0; index < methods->len && length < TK_LONGEST_JAVA_FILTER; index++) {
        const Method *method = methods->pdata[index];
        const char *name =
            tk_suite_test(state->suite, g_array_index(method->unit.tests, guint, 0))->name;
        g_autofree char *class = g_strndup(name, method->name - name + strcspn(method->name, ":"));
        g_autofree char *outer = g_strndup(method->name, strcspn(method->name, "$:"));
        if (tk_run_state_result(state, name) || tk_run_state_result(state, class) ||
            g_ptr_array_find_with_equal_func(classes, outer, g_str_equal, NULL))
            continue;
        length += strlen(outer);
        g_ptr_array_add(classes, g_steal_pointer(&outer));
    }
    return classes->len == 0 || run_names(state, job, classes, NULL);
}

/* Lists pytest's tests, and runs those that are new. Returns NULL if nothing more can run. */
static TkPytestList *start_pytest(TkRunState *state, const TkJob *job) {
    GError *error = NULL;
    g_auto(GStrv) command = tk_pytest_widen(&job->launch, NULL);
    g_autoptr(TkPytestList) list =
        tk_pytest_list(&(TkLaunch){.command = command, job->launch.folder}, &error);
    if (!list) {
        tk_run_state_fail(state, error);
        return NULL;
    }
    g_autoptr(GPtrArray) added = tk_pytest_new_tests(list, state->suite);
    state->observer->news("not in the store, and so run first", (char **)added->pdata, added->len);
    return added->len == 0 || run_pytest(state, job, list, added, NULL) ? g_steal_pointer(&list)
                                                                        : NULL;
}

gboolean tk_runs_in_waves(const TkJob *job) {
    return tk_java_filter_applies(job) || g_str_equal(job->launch.runner, TK_RUNNER_PYTEST);
}

gboolean tk_run_waves(TkRunState *state, const TkUnit *whole) {
    g_autoptr(TkPytestList) list = NULL;
    if (tk_java_filter_applies(whole->job))
        state->observer->news("run in waves, as it takes no order, and only with the tests that "
                              "the store knows (see --whole)",
                              &whole->job->name, 1);
    else if (!(list = start_pytest(state, whole->job)))
        return FALSE;
    g_autoptr(GPtrArray) methods = find_methods(state->suite, whole, list);
    g_autoptr(GQueue) waiting = g_queue_new();
    for (guint index = 0; index < methods->len; index++)
        g_queue_push_tail(waiting, methods->pdata[index]);
    for (guint size = methods->len / FIRST_WAVE_DIVISOR + 1; waiting->length > 0;
         size = MIN(size * WAVE_GROWTH, methods->len)) {
        g_autoptr(GPtrArray) wave = take_wave(state, waiting, size);
        if (wave->len > 0 && !run_wave(state, whole->job, list, wave))
            return FALSE;
        const TkTest *build = tk_run_state_result(state, whole->job->name);
        if (build && tk_test_has_ever_failed(build)) {
            tk_run_state_hold_back(state, whole, "the build failed");
            return TRUE;
        }
    }
    if (!list && !run_missed_classes(state, whole->job, methods))
        return FALSE;
    tk_run_state_hold_back(state, whole,
                           "its runner did not run it: it is gone, or its set-up failed");
    return TRUE;
}
