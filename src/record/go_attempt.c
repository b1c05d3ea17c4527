/* Records one Go test function, and then each of its subtests alone. The subtests take its place if
 * they end as they did together, and between them run all that it ran. */
#include "coverage/readers.h"
#include "record/attempt.h"
#include "record/go.h"
#include "source/paths.h"
#include "suite/strings.h"
#include "suite/suite.h"

/* Under -test.v=test2json it stands before each of the runner's own lines. */
#define MARK "\x16"

typedef struct {
    const TkAttemptContext *context;
    const TkJob *job;
    TkProcessRequest request;
    const char *function;
    char *profile_path;
} Attempt;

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

static void read_profile(const Attempt *attempt, TkTest *test) {
    G_GNUC_UNUSED g_autoptr(GMutexLocker) lock = g_mutex_locker_new(attempt->context->mutex);
    g_autoptr(TkCoverage) coverage = tk_coverage_new(attempt->context->covered_files);
    g_autoptr(GError) cause = NULL;
    if (!tk_go_cover_read(coverage, attempt->profile_path, &cause) ||
        !tk_coverage_take(coverage, 0, &test->profile, &cause))
        tk_test_mark_partial(test, "its program ended without writing a profile");
    remove(attempt->profile_path);
}

/* Returns NULL if it was interrupted, or on an error. */
static TkTest *run_alone(const Attempt *attempt, const char *name, TkSuite **ended,
                         GError **error) {
    g_autofree char *pattern = tk_go_pattern(name);
    g_autofree char *choice = g_strconcat("-test.run=", pattern, NULL);
    g_autofree char *profile = g_strconcat("-test.coverprofile=", attempt->profile_path, NULL);
    gboolean profiles = !attempt->context->is_rerun;
    TkLaunch launch = attempt->job->program;
    g_auto(GStrv) command =
        tk_words_insert(launch.command, (const char *[]){"-test.v=test2json", choice,
                                                         profiles ? profile : NULL, NULL});
    launch.command = command;
    TkProcessRequest request = attempt->request;
    request.launch = &launch;
    g_auto(TkProcessResult) result = {0};
    if (!tk_process_run(&request, &result, error) || result.end == TK_PROCESS_INTERRUPTED)
        return NULL;
    *ended = read_outcomes(result.output);
    remove_own_lines(result.output);
    g_autofree char *whole_name =
        g_strconcat(attempt->job->name, name + strlen(attempt->function), NULL);
    TkTest *test = tk_test_new(whole_name);
    tk_split_judge_whole(attempt->job, &result, test);
    TkRun *run = &g_array_index(test->runs, TkRun, 0);
    if (run->outcome == TK_OUTCOME_PASSED && outcome_in(*ended, name) != TK_OUTCOME_PASSED)
        run->outcome = TK_OUTCOME_SKIPPED;
    if (profiles)
        read_profile(attempt, test);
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
static gboolean run_subtests(const Attempt *attempt, const TkTest *whole, const TkSuite *together,
                             GPtrArray *parts, GError **error) {
    g_autoptr(GPtrArray) leaves = find_leaves(together, attempt->function);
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

gboolean tk_attempt_go(const TkAttemptContext *context, const TkJob *job, TkProcessRequest request,
                       TkSplit *split, GError **error) {
    g_autoptr(TkSharedFolder) folder = tk_shared_folder_make(error);
    if (!folder)
        return FALSE;
    g_autofree char *profile_path = g_build_filename(folder->path, "profile", NULL);
    Attempt attempt = {context, job, request, strrchr(job->name, ':') + 1, profile_path};
    g_autoptr(TkSuite) ended = NULL;
    g_autoptr(TkTest) whole = run_alone(&attempt, attempt.function, &ended, error);
    g_autoptr(GPtrArray) tests = tk_tests_new();
    if (!whole || (context->splits_subtests && !run_subtests(&attempt, whole, ended, tests, error)))
        return FALSE;
    if (tests->len == 0)
        g_ptr_array_add(tests, g_steal_pointer(&whole));
    split->tests = g_steal_pointer(&tests);
    return TRUE;
}
