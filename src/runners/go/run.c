/* Records one Go test function, and then each of its subtests alone. The subtests take its place if
 * they share no state, end as they did together, and between them do all that it did. */
#include "backends/go/backend.h"
#include "backends/go/build.h"
#include "backends/go/commands.h"
#include "runners/go/go.h"
#include "util/error.h"
#include "util/paths.h"
#include "util/patterns.h"
#include "util/strings.h"

typedef struct {
    TkObservation *observation;
    TkTest *test;
    TkSuite *ended; /* that test, its parents and its subtests, by their names in the package */
} Run;

static void clear_run(Run *run) {
    g_clear_pointer(&run->observation, tk_observation_free);
    g_clear_pointer(&run->test, tk_test_free);
    g_clear_pointer(&run->ended, tk_suite_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Run, clear_run)

static gboolean fill_launch(const TkAttempt *attempt, const char *name, TkLaunch *launch,
                            GError **error) {
    const TkGoFunction *function = attempt->job->data;
    const TkLaunch *program = tk_go_program_of(function, TK_GO_PLAIN, NULL, error);
    if (!program)
        return FALSE;
    tk_launch_copy(launch, program);
    launch->selector = g_strdup(name);
    g_autofree char *pattern = tk_go_pattern(name);
    tk_go_choose_test(launch, strchr(name, '/') ? pattern : function->pattern);
    return TRUE;
}

static gboolean run_alone(const TkAttempt *attempt, const char *name, Run *run, GError **error) {
    g_auto(TkLaunch) launch = {0};
    if (!fill_launch(attempt, name, &launch, error) ||
        !(run->observation = tk_observation_prepare(attempt, &launch, error)) ||
        !tk_observation_run(run->observation, error))
        return FALSE;
    run->ended = tk_go_read_outcomes(run->observation->process.output);
    tk_go_remove_report(run->observation->process.output);
    g_auto(TkJobResult) result = {0};
    if (!tk_observation_collect(run->observation, &result, error))
        return FALSE;
    run->test = g_ptr_array_steal_index(result.tests, 0);
    g_free(run->test->name);
    run->test->name = g_strconcat(attempt->job->name, name + strcspn(name, "/"), NULL);
    TkRun *own = &g_array_index(run->test->runs, TkRun, 0);
    if (own->outcome == TK_OUTCOME_PASSED &&
        tk_go_outcome_in(run->ended, name) != TK_OUTCOME_PASSED)
        own->outcome = TK_OUTCOME_SKIPPED;
    return TRUE;
}

/* Probes take time and keep functions from being inlined, which a test may measure, and it may ask
 * whether it is verbose. If it fails again with them after it has passed without, the failure is
 * testkin's and not the project's. */
static gboolean check_failure(const TkAttempt *attempt, const char *name, Run *whole,
                              GError **error) {
    g_auto(TkLaunch) launch = {0};
    g_auto(TkProcessResult) plain = {0};
    TkProcessRequest request = {&launch, whole->observation->request.timeout};
    if (!fill_launch(attempt, name, &launch, error))
        return FALSE;
    tk_go_set_flag(&launch, "-test.v", "false");
    if (!tk_process_run(&request, &plain, error))
        return FALSE;
    if (!tk_process_has_succeeded(&plain))
        return plain.end != TK_PROCESS_INTERRUPTED || tk_fail_interrupted(error);
    g_auto(Run) again = {0};
    if (!run_alone(attempt, name, &again, error))
        return FALSE;
    if (!tk_test_has_ever_failed(again.test)) {
        tk_test_add_tag(whole->test, TK_TAG_FLAKY);
        return TRUE;
    }
    g_array_set_size(whole->test->runs, 0);
    tk_test_add_run(whole->test, TK_OUTCOME_PASSED, plain.seconds, NULL);
    tk_test_mark_partial(whole->test, "it only passes without probes");
    return TRUE;
}

/* A name may hold a slash, so that need not be all before its last one. The caller frees it. */
static char *parent_of(const TkSuite *ended, const char *name) {
    char *parent = g_strdup(name);
    for (char *slash = NULL; (slash = strrchr(parent, '/'));) {
        *slash = '\0';
        if (tk_suite_find(ended, parent, &(guint){0}))
            break;
    }
    return parent;
}

/* It is empty if some library has started one, such as the method of a suite: those share its
 * object. Likewise if Go has numbered some that may come in any order, since their names mean
 * nothing. */
static GPtrArray *find_leaves(const Run *whole, const char *function) {
    const TkGoRecording *recording = tk_go_recording_of(whole->observation);
    g_autoptr(GHashTable) parents = tk_string_table_new();
    GPtrArray *leaves = g_ptr_array_new();
    for (guint number = 0; number < tk_suite_size(whole->ended); number++) {
        const char *name = tk_suite_test(whole->ended, number)->name;
        if (!tk_path_is_within(name, function))
            continue;
        g_autofree char *parent = parent_of(whole->ended, name);
        if (!g_hash_table_contains(recording->parents, parent) ||
            (recording->has_met[TK_GO_UNORDERED] &&
             tk_matches("(?<!seed)#\\d+$", name, G_REGEX_RAW)))
            return leaves;
        g_hash_table_add(parents, g_steal_pointer(&parent));
    }
    for (guint number = 0; number < tk_suite_size(whole->ended); number++) {
        char *name = tk_suite_test(whole->ended, number)->name;
        if (tk_path_is_within(name, function) && !g_hash_table_contains(parents, name))
            g_ptr_array_add(leaves, name);
    }
    return leaves;
}

static gboolean have_all(const GPtrArray *parts, const TkTest *whole, TkKind kind) {
    g_autoptr(GArray) items = tk_items_new();
    for (guint index = 0; index < parts->len; index++)
        tk_items_add_set(items, ((const TkTest *)parts->pdata[index])->profile.sets[kind]);
    g_autoptr(TkFeatureSet) all = tk_feature_set_new(items);
    const TkFeatureSet *own = whole->profile.sets[kind];
    for (gsize index = 0; index < tk_feature_set_size(own); index++) {
        if (tk_feature_set_count(all, own->features[index]) == 0)
            return FALSE;
    }
    return TRUE;
}

static gboolean add_up(const GPtrArray *parts, const TkTest *whole) {
    gboolean has_failure = FALSE;
    for (guint index = 0; index < parts->len; index++)
        has_failure |= tk_test_has_ever_failed(parts->pdata[index]);
    return parts->len > 0 && has_failure == tk_test_has_ever_failed(whole) &&
           have_all(parts, whole, TK_KIND_BLOCK) && have_all(parts, whole, TK_KIND_VALUE_KIND);
}

/* Leaves `parts` empty if they do not stand for the whole. */
static gboolean run_subtests(const TkAttempt *attempt, const Run *whole, const char *function,
                             GPtrArray *parts, GError **error) {
    g_autoptr(GPtrArray) leaves = find_leaves(whole, function);
    gboolean is_same = !whole->test->partial_reason &&
                       !tk_go_recording_of(whole->observation)->has_met[TK_GO_SHARING];
    for (guint index = 0; is_same && index < leaves->len; index++) {
        const char *name = leaves->pdata[index];
        g_auto(Run) alone = {0};
        if (!run_alone(attempt, name, &alone, error))
            return FALSE;
        TkOutcome together = tk_go_outcome_in(whole->ended, name);
        is_same = tk_go_outcome_in(alone.ended, name) == together &&
                  tk_test_latest_run(alone.test)->outcome == together;
        g_ptr_array_add(parts, g_steal_pointer(&alone.test));
    }
    if (!is_same || !add_up(parts, whole->test))
        g_ptr_array_set_size(parts, 0);
    return TRUE;
}

/* Where -run or -skip has left out subtests, another recording may have them. A test whose subtests
 * were all left out is then no test, and one that stands for the rest is not whole. */
static void account_for_cut(const Run *whole, gsize start_of_names, GPtrArray *tests) {
    const TkGoRecording *recording = tk_go_recording_of(whole->observation);
    for (guint index = tests->len; index-- > 0;) {
        TkTest *test = tests->pdata[index];
        const char *name = test->name + start_of_names;
        if (!strchr(name, '/') && tk_suite_size(whole->ended) > 1)
            tk_test_mark_partial(test, "-run or -skip may have left out some of its subtests");
        else if (g_hash_table_contains(recording->parents, name) && !tk_test_has_ever_failed(test))
            g_ptr_array_remove_index(tests, index);
    }
}

gboolean tk_go_run(const TkAttempt *attempt, TkJobResult *result, GError **error) {
    const TkSessionOptions *options = &attempt->session->options;
    const char *function = strrchr(attempt->job->name, ':') + 1;
    g_auto(Run) whole = {0};
    if (!run_alone(attempt, function, &whole, error))
        return FALSE;
    if (options->wants_profiles && tk_test_has_ever_failed(whole.test) &&
        !check_failure(attempt, function, &whole, error))
        return FALSE;
    g_autoptr(GPtrArray) tests = tk_tests_new();
    if (options->splits_subtests && !run_subtests(attempt, &whole, function, tests, error))
        return FALSE;
    if (tests->len == 0)
        g_ptr_array_add(tests, g_steal_pointer(&whole.test));
    if (options->wants_profiles && ((const TkGoFunction *)attempt->job->data)->is_cut)
        account_for_cut(&whole, strlen(attempt->job->name) - strlen(function), tests);
    tk_job_result_set_tests(result, g_steal_pointer(&tests));
    return TRUE;
}
