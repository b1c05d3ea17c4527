/* The cases first run together and unobserved, as they do for the user. That gives the outcomes
 * and the times. For its profile each then runs alone, so that static initialisers and caches that
 * are filled on first use are charged to every test alike. So does one that a crash has cut off. */
#include "runners/frameworks/cases.h"

#include "exec/schedule.h"
#include "runners/frameworks/case_run.h"
#include "runners/frameworks/needs.h"
#include "runners/frameworks/places.h"
#include "util/error.h"
#include "util/output.h"

#include <math.h>

#define NOT_ALONE "it passes among the other tests of its program, but not alone"

enum {
    MICROSECONDS_BETWEEN_DRAFTS = 500 * 1000,
    /* For any more, all earlier cases are taken as needed. */
    MOST_SEARCHES = 8,
};

typedef struct {
    const TkCase *listed;
    TkTest *test; /* NULL until it is done */
    double alone_seconds;
} Entry;

/* The session's mutex guards what changes. */
typedef struct {
    const TkAttempt *attempt;
    const TkCaseProgram *program;
    TkCaseRun together;
    GArray *entries;
    GHashTable *needed; /* the set of the TkCase that others depend on */
    GHashTable *needy;  /* and of those that fail without them */
    guint done;
    gint64 latest_draft;
    GPtrArray *undrafted; /* of TkTest */
    gboolean has_marks;   /* the program tells its tests apart itself, with testkin.h */
    GError *error;
} Runner;

void tk_case_wave_free(gpointer wave) {
    g_ptr_array_unref(((TkCaseWave *)wave)->chosen);
    g_free(wave);
}

static const TkRun *whole_run(const TkCaseRun *run) {
    return tk_test_latest_run(tk_case_run_whole(run));
}

/* It owns its message. */
static TkRun run_of(const TkCase *ending) {
    const GString *message = ending->message;
    return (TkRun){
        ending->outcome, ending->seconds,
        tk_outcome_is_failure(ending->outcome) ? tk_output_tail(message->str, message->len) : NULL};
}

/* A framework may call a case skipped, or passed, when a fixture around it has failed. */
static TkRun judge_alone(const TkCaseRun *alone, const TkCase *listed) {
    const TkRun *whole = whole_run(alone);
    const TkCase *ending = g_hash_table_lookup(alone->endings, listed);
    TkOutcome own = tk_case_run_outcome(alone, listed);
    if (tk_outcome_is_failure(whole->outcome) ? own == whole->outcome : own != TK_OUTCOME_UNKNOWN)
        return run_of(ending);
    /* It has run after one that it depends on, which failed. */
    if (own == TK_OUTCOME_SKIPPED && alone->cases->len > 1)
        return run_of(ending);
    if (own == TK_OUTCOME_SKIPPED)
        return (TkRun){TK_OUTCOME_ERROR, NAN,
                       g_strconcat("its set-up failed: ", whole->message, NULL)};
    gboolean was_missed = !ending && alone->report->is_whole;
    return (TkRun){was_missed ? TK_OUTCOME_UNKNOWN : whole->outcome, NAN, g_strdup(whole->message)};
}

static void set_run(TkTest *test, TkRun run) {
    g_array_set_size(test->runs, 0);
    tk_test_add_run(test, run.outcome, run.seconds, run.message);
    g_free(run.message);
}

static void note_companions(const Runner *runner, Entry *entry, const TkCaseRun *alone) {
    for (guint index = 0; index < alone->cases->len; index++) {
        TkCase *other = alone->cases->pdata[index];
        if (other == entry->listed)
            continue;
        tk_test_mark_partial(entry->test, "its framework does not run it without other tests");
        if (runner->program->framework->has_dependencies)
            g_hash_table_add(runner->needed, other);
    }
}

/* What it did among the others counts, as far as that is known. */
static void judge(const Runner *runner, Entry *entry, const TkCaseRun *alone) {
    TkRun own = judge_alone(alone, entry->listed);
    TkOutcome among_others = tk_case_run_outcome(&runner->together, entry->listed);
    if (among_others == TK_OUTCOME_UNKNOWN ||
        (among_others == TK_OUTCOME_SKIPPED && own.outcome == TK_OUTCOME_ERROR)) {
        set_run(entry->test, own);
        return;
    }
    g_free(own.message);
    set_run(entry->test, run_of(g_hash_table_lookup(runner->together.endings, entry->listed)));
    if (among_others != TK_OUTCOME_PASSED || own.outcome == TK_OUTCOME_PASSED)
        return;
    tk_test_mark_partial(entry->test, NOT_ALONE);
    if (own.outcome != TK_OUTCOME_UNKNOWN &&
        tk_case_run_outcome(alone, entry->listed) != TK_OUTCOME_PASSED)
        g_hash_table_add(runner->needy, (gpointer)entry->listed);
}

static void name_test(const Runner *runner, const Entry *entry) {
    g_free(entry->test->name);
    entry->test->name = tk_job_name_of_part(runner->attempt->job, entry->listed->name);
    entry->test->case_name = g_strdup(entry->listed->name);
    const TkCase *ending = g_hash_table_lookup(runner->together.endings, entry->listed);
    const GPtrArray *tags =
        entry->listed->tags->len == 0 && ending ? ending->tags : entry->listed->tags;
    for (guint index = 0; index < tags->len; index++)
        tk_test_add_tag(entry->test, tags->pdata[index]);
}

/* The stand-ins only borrow the profiles. */
static void store_drafts(Runner *runner) {
    TkSession *session = runner->attempt->session;
    if (!session->store_drafts ||
        g_get_monotonic_time() - runner->latest_draft < MICROSECONDS_BETWEEN_DRAFTS)
        return;
    g_autoptr(GPtrArray) drafts = tk_tests_new();
    for (guint index = 0; index < runner->undrafted->len; index++) {
        const TkTest *test = runner->undrafted->pdata[index];
        const TkRun *run = tk_test_latest_run(test);
        TkTest *draft = tk_test_new(test->name);
        tk_test_add_run(draft, run->outcome, run->seconds, run->message);
        draft->case_name = g_strdup(test->case_name);
        draft->profile = test->profile;
        g_ptr_array_add(drafts, draft);
    }
    session->store_drafts(session->recorder, runner->attempt->job, drafts);
    for (guint index = 0; index < drafts->len; index++)
        ((TkTest *)drafts->pdata[index])->profile = (TkProfile){0};
    g_ptr_array_set_size(runner->undrafted, 0);
    runner->latest_draft = g_get_monotonic_time();
}

static TkJobEnd run_alone(const TkJob *turn, G_GNUC_UNUSED const TkJob *failed_setup,
                          gpointer data) {
    Runner *runner = data;
    Entry *entry = &g_array_index(runner->entries, Entry, GPOINTER_TO_UINT(turn->data));
    TkSession *session = runner->attempt->session;
    g_autoptr(GPtrArray) chosen = g_ptr_array_new();
    g_ptr_array_add(chosen, (gpointer)entry->listed);
    g_auto(TkCaseRun) alone = {0};
    g_autoptr(GError) cause = NULL;
    tk_case_run(runner->attempt, runner->program, chosen,
                session->options.wants_profiles ? TK_CASES_OBSERVED : TK_CASES_PLAINLY, &alone,
                &cause);
    TK_SESSION_LOCK(session);
    runner->has_marks |= alone.result.has_boundaries;
    if (cause && !runner->error)
        runner->error = g_steal_pointer(&cause);
    if (runner->error || runner->has_marks)
        return TK_JOB_STOPS_ALL;
    entry->test = tk_case_run_whole(&alone);
    entry->alone_seconds = whole_run(&alone)->seconds;
    note_companions(runner, entry, &alone);
    judge(runner, entry, &alone);
    g_ptr_array_steal_index(alone.result.tests, 0);
    name_test(runner, entry);
    g_ptr_array_add(runner->undrafted, entry->test);
    store_drafts(runner);
    if (session->options.show_progress && runner->attempt->job->is_anonymous)
        session->options.show_progress(++runner->done, runner->entries->len);
    return TK_JOB_SUCCEEDED;
}

static gboolean must_run_alone(const Runner *runner, const TkCase *listed) {
    TkOutcome outcome = tk_case_run_outcome(&runner->together, listed);
    if (outcome == TK_OUTCOME_SKIPPED || outcome == TK_OUTCOME_UNKNOWN)
        return !listed->is_disabled &&
               (outcome == TK_OUTCOME_UNKNOWN ||
                tk_outcome_is_failure(whole_run(&runner->together)->outcome));
    return runner->attempt->session->options.wants_profiles;
}

static void add_entry(Runner *runner, const TkCase *listed, GPtrArray *turns) {
    Entry entry = {listed, .alone_seconds = NAN};
    if (must_run_alone(runner, listed)) {
        TkJob *turn = tk_job_from_launch(listed->name, &(TkLaunch){0});
        turn->data = GUINT_TO_POINTER(runner->entries->len);
        g_ptr_array_add(turns, turn);
    } else {
        const TkCase *ending = g_hash_table_lookup(runner->together.endings, listed);
        entry.test = tk_test_new("");
        set_run(entry.test, ending ? run_of(ending) : (TkRun){TK_OUTCOME_SKIPPED, NAN});
        name_test(runner, &entry);
        runner->done++;
    }
    g_array_append_val(runner->entries, entry);
}

/* A case that a sound report lacks is not meant to run, as in another shard. The cases of a program
 * that another runner lists may never have run at the same time. */
static gboolean run_entries(Runner *runner, const GPtrArray *wanted, GError **error) {
    const TkCaseRun *together = &runner->together;
    g_autoptr(GPtrArray) turns = tk_jobs_new();
    for (guint index = 0; index < together->cases->len; index++)
        add_entry(runner, together->cases->pdata[index], turns);
    gboolean is_sound = together->report->is_whole && !tk_case_run_whole(together)->partial_reason;
    for (guint index = 0; index < together->cases->len; index++)
        is_sound &=
            tk_case_run_outcome(together, together->cases->pdata[index]) != TK_OUTCOME_CRASHED;
    for (guint index = 0; index < wanted->len; index++) {
        const TkCase *listed = wanted->pdata[index];
        if (!g_hash_table_contains(together->endings, listed) && (!is_sound || listed->is_disabled))
            add_entry(runner, listed, turns);
    }
    guint threads =
        runner->attempt->job->is_anonymous ? runner->attempt->session->options.threads : 1;
    return tk_schedule(turns, threads, run_alone, runner, error) &&
           (!runner->error || tk_fail_from(error, &runner->error));
}

/* `order` holds cases as they ran. */
static gboolean find_needs(const Runner *runner, const GPtrArray *order, GError **error) {
    if (!runner->attempt->session->options.wants_profiles)
        return TRUE;
    guint searches = 0;
    guint all_before = 0;
    for (guint position = 0; position < order->len; position++) {
        if (!g_hash_table_contains(runner->needy, order->pdata[position]))
            continue;
        if (++searches > MOST_SEARCHES)
            all_before = position;
        else if (!tk_case_find_needs(runner->attempt, runner->program, order, position,
                                     runner->needed, error))
            return FALSE;
    }
    for (guint position = 0; position < all_before; position++)
        g_hash_table_add(runner->needed, order->pdata[position]);
    return TRUE;
}

static gboolean has_only_failed_alone(const Runner *runner, const Entry *entry) {
    return tk_test_latest_run(entry->test)->outcome == TK_OUTCOME_FAILED &&
           tk_case_run_outcome(&runner->together, entry->listed) == TK_OUTCOME_UNKNOWN;
}

/* A case that was cut off and then failed alone may only have lacked the others. So they run
 * together once more, without those that crash or hang. */
static gboolean run_survivors(const Runner *runner, GError **error) {
    g_autoptr(GPtrArray) survivors = g_ptr_array_new();
    gboolean is_needed = FALSE;
    for (guint index = 0; index < runner->entries->len; index++) {
        const Entry *entry = &g_array_index(runner->entries, Entry, index);
        TkOutcome outcome = tk_test_latest_run(entry->test)->outcome;
        is_needed |= has_only_failed_alone(runner, entry);
        if (outcome == TK_OUTCOME_PASSED || has_only_failed_alone(runner, entry))
            g_ptr_array_add(survivors, (gpointer)entry->listed);
    }
    g_auto(TkCaseRun) again = {0};
    if (!is_needed || !tk_cases_fit_a_filter(survivors))
        return TRUE;
    if (!tk_case_run(runner->attempt, runner->program, survivors, TK_CASES_PATIENTLY, &again,
                     error))
        return FALSE;
    g_hash_table_remove_all(runner->needy);
    for (guint index = 0; index < runner->entries->len; index++) {
        const Entry *entry = &g_array_index(runner->entries, Entry, index);
        if (!has_only_failed_alone(runner, entry) ||
            tk_case_run_outcome(&again, entry->listed) != TK_OUTCOME_PASSED)
            continue;
        set_run(entry->test, run_of(g_hash_table_lookup(again.endings, entry->listed)));
        tk_test_mark_partial(entry->test, NOT_ALONE);
        g_hash_table_add(runner->needy, (gpointer)entry->listed);
    }
    return find_needs(runner, again.cases, error);
}

/* A report may round a case's time down to 0, and leaves out what the framework does for it. So of
 * the time that is left over, the program's start takes no more than any case took alone, and the
 * cases share the rest. */
static void share_time(const Runner *runner, double start) {
    double rest = whole_run(&runner->together)->seconds;
    guint timed = 0;
    for (guint index = 0; index < runner->entries->len; index++) {
        const Entry *entry = &g_array_index(runner->entries, Entry, index);
        const TkRun *run = entry->test ? tk_test_latest_run(entry->test) : &(TkRun){.seconds = NAN};
        start = fmin(start, entry->alone_seconds - fmax(run->seconds, 0));
        rest -= fmax(run->seconds, 0);
        timed += !isnan(run->seconds) && run->outcome != TK_OUTCOME_SKIPPED;
    }
    rest = runner->together.report->is_whole ? fmax(rest, 0) : 0;
    start = fmax(fmin(start, rest), 0);
    for (guint index = 0; index < runner->entries->len; index++) {
        const Entry *entry = &g_array_index(runner->entries, Entry, index);
        if (!entry->test)
            continue;
        TkRun *run = &g_array_index(entry->test->runs, TkRun, 0);
        entry->test->start_seconds = start;
        if (run->outcome != TK_OUTCOME_SKIPPED)
            run->seconds =
                isnan(run->seconds) ? entry->alone_seconds : run->seconds + (rest - start) / timed;
    }
}

/* A runner's time-out is for the whole program, but testkin's own is for each case. */
static gboolean has_failed_as_a_whole(const Runner *runner) {
    const TkJob *job = runner->attempt->job;
    TkOutcome outcome = whole_run(&runner->together)->outcome;
    return tk_outcome_is_failure(outcome) &&
           !(outcome == TK_OUTCOME_TIMEOUT &&
             tk_job_timeout(job, runner->attempt->session->options.timeout) != job->timeout);
}

static void hand_over(const Runner *runner, TkJobResult *result) {
    *result = (TkJobResult){tk_tests_new(), .has_boundaries = TRUE};
    gboolean is_explained = !has_failed_as_a_whole(runner);
    g_autoptr(TkPlaces) places = tk_places_new(runner->attempt->session, runner->program);
    for (guint index = 0; index < runner->entries->len; index++) {
        Entry *entry = &g_array_index(runner->entries, Entry, index);
        if (!entry->test)
            continue;
        tk_places_give(places, entry->listed, entry->test);
        if (g_hash_table_contains(runner->needed, entry->listed))
            tk_test_add_tag(entry->test, TK_TAG_FIXTURE);
        is_explained |= tk_outcome_is_failure(tk_test_latest_run(entry->test)->outcome);
        g_ptr_array_add(result->tests, g_steal_pointer(&entry->test));
    }
    if (!is_explained)
        result->unexplained_failure = g_strdup(whole_run(&runner->together)->message);
}

static void clear_entry(gpointer entry) {
    g_clear_pointer(&((Entry *)entry)->test, tk_test_free);
}

static gboolean run_cases(const TkAttempt *attempt, const TkCaseWave *wave, TkJobResult *result,
                          GError **error) {
    g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(Entry));
    g_array_set_clear_func(entries, clear_entry);
    g_autoptr(GHashTable) needed = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) needy = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) undrafted = g_ptr_array_new();
    g_auto(TkCaseRun) together = {0};
    if (!tk_case_run(attempt, wave->program, wave->chosen, TK_CASES_PLAINLY, &together, error))
        return FALSE;
    Runner runner = {attempt,
                     wave->program,
                     together,
                     entries,
                     needed,
                     .latest_draft = g_get_monotonic_time(),
                     .undrafted = undrafted,
                     .needy = needy};
    gboolean has_run =
        run_entries(&runner, wave->chosen ? wave->chosen : wave->program->cases, error);
    if (has_run && !wave->chosen && (runner.has_marks || entries->len == 0))
        return tk_attempt_as_it_stands(attempt, result, error);
    has_run =
        has_run && find_needs(&runner, together.cases, error) && run_survivors(&runner, error);
    share_time(&runner, wave->start_seconds);
    hand_over(&runner, result);
    if (!has_run)
        g_clear_pointer(&result->unexplained_failure, g_free);
    return has_run;
}

/* As under CMake's gtest_discover_tests(), the job is the test, with its own name and rules. */
static gboolean run_only_case(const TkAttempt *attempt, const TkCaseProgram *program,
                              TkJobResult *result, GError **error) {
    if (!tk_attempt_as_it_stands(attempt, result, error))
        return FALSE;
    if (result->has_boundaries)
        return TRUE;
    const TkCase *only = program->cases->pdata[0];
    TkTest *test = result->tests->pdata[0];
    g_autoptr(TkPlaces) places = tk_places_new(attempt->session, program);
    tk_places_give(places, only, test);
    test->case_name = g_strdup(only->name);
    return TRUE;
}

gboolean tk_cases_run(const TkAttempt *attempt, TkJobResult *result, GError **error) {
    const TkJob *job = attempt->job;
    if (job->free_data == tk_case_wave_free)
        return run_cases(attempt, job->data, result, error);
    g_autoptr(TkCaseProgram) program = tk_case_program_new(job, attempt->session->options.timeout);
    g_autoptr(GError) cause = NULL;
    if (!program || !tk_case_program_list(program, &cause))
        return tk_error_is(cause, TK_ERROR_INTERRUPTED)
                   ? tk_fail_from(error, &cause)
                   : tk_attempt_as_it_stands(attempt, result, error);
    if (program->cases->len == 1 && !job->is_anonymous)
        return run_only_case(attempt, program, result, error);
    return run_cases(attempt, &(TkCaseWave){program, NULL, INFINITY}, result, error);
}
