#include "record/retirement.h"

#include "record/presence.h"
#include "runners/runner.h"
#include "source/language.h"
#include "util/patterns.h"
#include "util/strings.h"

/* What the recording has seen. */
typedef struct {
    const TkRecording *recording;
    TkPresences *presences;
    GHashTable *jobs;
    GHashTable *whole_jobs;  /* that were one test */
    GHashTable *failed_jobs; /* that may have stopped before some of their tests */
    GHashTable *families;
    gboolean is_filtered;
} Judge;

typedef enum {
    FATE_STAYS,
    FATE_DOUBTED,
    FATE_RETIRED,
} Fate;

/* The cases of one function have one family. */
static char *family_of(const TkTest *test) {
    if (test->definition.function)
        return g_strconcat(test->definition.file, "\n", test->definition.function, NULL);
    return g_strndup(tk_test_plain_name(test), strcspn(tk_test_plain_name(test), "["));
}

static gboolean has_filter(const TkTest *test) {
    for (GStrv change = test->launch.environment; change && *change; change++) {
        if (tk_is_filter_setting(*change))
            return TRUE;
    }
    const TkRunner *runner = tk_runner_of(&test->launch);
    const char *value =
        runner && runner->filter_variable ? g_getenv(runner->filter_variable) : NULL;
    return value && tk_matches(runner->filter_options, value, G_REGEX_RAW);
}

static void note_seen(Judge *judge, const TkTest *test) {
    g_hash_table_add(judge->families, family_of(test));
    if (!test->job)
        return;
    if (g_hash_table_add(judge->jobs, test->job))
        judge->is_filtered |= has_filter(test);
    if (tk_test_is_whole_job(test))
        g_hash_table_add(judge->whole_jobs, test->job);
    TkOutcome outcome = tk_test_latest_run(test)->outcome;
    if (tk_test_is_whole_job(test) ? outcome != TK_OUTCOME_PASSED : tk_outcome_is_failure(outcome))
        g_hash_table_add(judge->failed_jobs, test->job);
}

static gboolean has_seen_family(const Judge *judge, const TkTest *test) {
    g_autofree char *family = family_of(test);
    return g_hash_table_contains(judge->families, family);
}

static Fate fate_in_own_suite(const Judge *judge, const TkTest *test) {
    gboolean has_job_run = test->job && g_hash_table_contains(judge->jobs, test->job);
    /* One that stood for its whole job has given way to its parts. */
    if (tk_test_is_whole_job(test) && has_job_run)
        return FATE_RETIRED;
    TkPresence presence = tk_presence_in_source(judge->presences, judge->recording->root, test);
    if (presence == TK_GONE)
        return FATE_RETIRED;
    if (has_job_run && (g_hash_table_contains(judge->failed_jobs, test->job) ||
                        (!tk_is_followed_by_source(test->definition.file) &&
                         g_hash_table_contains(judge->whole_jobs, test->job))))
        return FATE_STAYS;
    if (judge->is_filtered)
        return FATE_STAYS;
    if (!tk_test_is_whole_job(test) && (has_job_run || !test->listing) &&
        presence == TK_PRESENCE_UNKNOWN)
        presence = tk_presence_in_programs(judge->presences, test);
    return presence == TK_PRESENT && !has_seen_family(judge, test) ? FATE_STAYS : FATE_RETIRED;
}

/* That suite may be this one in another spelling, or hold more than this one. */
static Fate fate_in_other_suite(const Judge *judge, const TkTest *test) {
    const TkRecording *recording = judge->recording;
    gboolean overlaps = g_hash_table_contains(recording->other_suites, test->suite);
    if (!overlaps && g_strcmp0(test->root, recording->root) != 0)
        return FATE_STAYS;
    TkPresence presence = tk_presence_in_source(judge->presences, recording->root, test);
    gboolean has_same_listing = test->listing && g_strcmp0(test->listing, recording->listing) == 0;
    if (presence == TK_PRESENCE_UNKNOWN && has_same_listing)
        presence = tk_presence_in_listing(judge->presences, test);
    if (overlaps && presence != TK_GONE && !tk_test_is_whole_job(test) &&
        !tk_is_followed_by_source(test->definition.file) && !test->case_name)
        presence = tk_presence_in_programs(judge->presences, test);
    if (presence == TK_GONE)
        return FATE_RETIRED;
    return overlaps && (presence == TK_PRESENCE_UNKNOWN || has_seen_family(judge, test))
               ? FATE_DOUBTED
               : FATE_STAYS;
}

guint tk_retirement_decide(const TkSuite *roll, const TkRecording *recording,
                           TkConclusion *conclusion) {
    g_autoptr(TkPresences) presences = tk_presences_new();
    g_autoptr(GHashTable) jobs = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) whole_jobs = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) failed_jobs = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) families = tk_string_table_new();
    Judge judge = {recording, presences, jobs, whole_jobs, failed_jobs, families};
    for (guint number = 0; number < tk_suite_size(roll); number++) {
        if (tk_suite_test(roll, number)->recording == recording->id)
            note_seen(&judge, tk_suite_test(roll, number));
    }
    guint spared = 0;
    for (guint number = 0; number < tk_suite_size(roll); number++) {
        const TkTest *test = tk_suite_test(roll, number);
        if (!test->suite || test->recording >= recording->id)
            continue;
        gboolean is_own = g_str_equal(test->suite, recording->suite);
        Fate fate = (is_own ? fate_in_own_suite : fate_in_other_suite)(&judge, test);
        if (fate != FATE_STAYS)
            g_ptr_array_add(fate == FATE_RETIRED ? conclusion->gone : conclusion->doubted,
                            test->name);
        spared += fate == FATE_DOUBTED || (fate == FATE_STAYS && is_own);
    }
    return spared;
}
