/* Records one Go test function, and then each of its subtests alone. The subtests take its place if
 * they end as they did together, and between them run all that it ran. */
#include "record/observation.h"
#include "runners/go/go.h"
#include "suite/suite.h"
#include "util/paths.h"
#include "util/strings.h"

/* Under -test.v=test2json it stands before each of the runner's own lines. */
#define MARK "\x16"

static const char *function_of(const TkJob *job) {
    return strrchr(job->name, ':') + 1;
}

/* Each test that ended, with the outcome that its line gives. */
static TkSuite *read_outcomes(const GString *output) {
    TkSuite *ended = tk_suite_new();
    g_autoptr(GRegex) regex =
        g_regex_new(MARK " *--- (PASS|FAIL|SKIP): ([^ \\n]+) \\(", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match_full(regex, output->str, (gssize)output->len, 0, 0, &match, NULL);
    for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *word = g_match_info_fetch(match, 1);
        g_autofree char *name = g_match_info_fetch(match, 2);
        tk_test_add_run(tk_suite_ensure(ended, name),
                        *word == 'P'   ? TK_OUTCOME_PASSED
                        : *word == 'F' ? TK_OUTCOME_FAILED
                                       : TK_OUTCOME_SKIPPED,
                        0, NULL);
    }
    return ended;
}

static TkOutcome outcome_in(const TkSuite *ended, const char *name) {
    guint number = 0;
    return tk_suite_find(ended, name, &number)
               ? tk_test_latest_run(tk_suite_test(ended, number))->outcome
               : TK_OUTCOME_UNKNOWN;
}

/* Leaves what the test itself printed. */
static void remove_own_lines(GString *output) {
    g_autoptr(GRegex) regex = g_regex_new(MARK "(===.*| *--- (PASS|SKIP).*|FAIL|PASS)\\n|[" MARK
                                               "\\x0e\\x0f]|^coverage: .*\\n",
                                          G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    g_autofree char *rest = g_regex_replace_literal(regex, output->str, -1, 0, "", 0, NULL);
    g_string_assign(output, rest ? rest : "");
}

static TkObservation *prepare(const TkAttempt *attempt, const char *name, GError **error) {
    g_autofree char *pattern = tk_go_pattern(name);
    g_autofree char *choice = g_strconcat("-test.run=", pattern, NULL);
    TkLaunch launch = ((const TkGoProgram *)attempt->job->data)->launch;
    g_auto(GStrv) command =
        tk_command_insert(launch.command, (const char *[]){"-test.v=test2json", choice, NULL});
    launch.command = command;
    return tk_observation_prepare(attempt, &launch, error);
}

static TkTest *run_alone(const TkAttempt *attempt, const char *name, TkSuite **ended,
                         GError **error) {
    g_autoptr(TkObservation) observation = prepare(attempt, name, error);
    if (!observation || !tk_observation_run(observation, error))
        return NULL;
    *ended = read_outcomes(observation->process.output);
    remove_own_lines(observation->process.output);
    g_auto(TkJobResult) result = {0};
    if (!tk_observation_collect(observation, &result, error))
        return NULL;
    TkTest *test = g_ptr_array_steal_index(result.tests, 0);
    g_free(test->name);
    test->name = g_strconcat(attempt->job->name, name + strlen(function_of(attempt->job)), NULL);
    TkRun *run = &g_array_index(test->runs, TkRun, 0);
    if (run->outcome == TK_OUTCOME_PASSED && outcome_in(*ended, name) != TK_OUTCOME_PASSED)
        run->outcome = TK_OUTCOME_SKIPPED;
    return test;
}

static GPtrArray *find_leaves(const TkSuite *ended, const char *function) {
    g_autoptr(GHashTable) parents = tk_string_table_new();
    for (guint number = 0; number < tk_suite_size(ended); number++) {
        const char *name = tk_suite_test(ended, number)->name;
        for (const char *slash = name; (slash = strchr(slash, '/')); slash++)
            g_hash_table_add(parents, g_strndup(name, slash - name));
    }
    GPtrArray *leaves = g_ptr_array_new();
    for (guint number = 0; number < tk_suite_size(ended); number++) {
        char *name = tk_suite_test(ended, number)->name;
        if (tk_path_is_within(name, function) && !g_hash_table_contains(parents, name))
            g_ptr_array_add(leaves, name);
    }
    return leaves;
}

static gboolean add_up(const GPtrArray *parts, const TkTest *whole) {
    g_autoptr(GArray) items = tk_items_new();
    gboolean has_failure = FALSE;
    for (guint index = 0; index < parts->len; index++) {
        const TkTest *part = parts->pdata[index];
        tk_items_add_set(items, part->profile.sets[TK_KIND_BLOCK]);
        has_failure |= tk_test_has_ever_failed(part);
    }
    g_autoptr(TkFeatureSet) all = tk_feature_set_new(items);
    const TkFeatureSet *blocks = whole->profile.sets[TK_KIND_BLOCK];
    for (gsize index = 0; index < tk_feature_set_size(blocks); index++) {
        if (tk_feature_set_count(all, blocks->features[index]) == 0)
            return FALSE;
    }
    return parts->len > 0 && has_failure == tk_test_has_ever_failed(whole);
}

/* Leaves `parts` empty if they do not stand for the whole. */
static gboolean run_subtests(const TkAttempt *attempt, const TkTest *whole, const TkSuite *together,
                             GPtrArray *parts, GError **error) {
    g_autoptr(GPtrArray) leaves = find_leaves(together, function_of(attempt->job));
    gboolean is_same = !whole->partial_reason;
    for (guint index = 0; is_same && index < leaves->len; index++) {
        const char *name = leaves->pdata[index];
        g_autoptr(TkSuite) alone = NULL;
        TkTest *test = run_alone(attempt, name, &alone, error);
        if (!test)
            return FALSE;
        g_ptr_array_add(parts, test);
        is_same = outcome_in(alone, name) == outcome_in(together, name) &&
                  tk_test_latest_run(test)->outcome == outcome_in(together, name);
    }
    if (!is_same || !add_up(parts, whole))
        g_ptr_array_set_size(parts, 0);
    return TRUE;
}

gboolean tk_go_run(const TkAttempt *attempt, TkJobResult *result, GError **error) {
    g_autoptr(TkSuite) ended = NULL;
    g_autoptr(TkTest) whole = run_alone(attempt, function_of(attempt->job), &ended, error);
    g_autoptr(GPtrArray) tests = tk_tests_new();
    if (!whole || (attempt->session->options.splits_subtests &&
                   !run_subtests(attempt, whole, ended, tests, error)))
        return FALSE;
    if (tests->len == 0)
        g_ptr_array_add(tests, g_steal_pointer(&whole));
    tk_job_result_set_tests(result, g_steal_pointer(&tests));
    return TRUE;
}
