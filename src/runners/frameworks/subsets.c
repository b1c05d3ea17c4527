/* Runs some of a program's cases: in waves for `run`, and alone for `verify`. A selector is a
 * case's name. */
#include "runners/frameworks/cases.h"

#include "util/error.h"

typedef struct {
    const TkJob *job;
    TkCaseProgram *program;
    GPtrArray *fixtures; /* the cases that others need, which are in every wave */
    double start_seconds;
} State;

/* A test that was imported may be any program's. */
static gboolean may_be_of(const TkTest *test, const TkJob *job) {
    return job->case_names || g_strcmp0(test->job, job->name) == 0;
}

static void close_state(gpointer data) {
    State *state = data;
    g_clear_pointer(&state->program, tk_case_program_free);
    g_ptr_array_unref(state->fixtures);
    g_free(state);
}

static gpointer open_state(const TkJob *job, const TkSuite *suite, GPtrArray *unknown,
                           GError **error) {
    State *state = g_new(State, 1);
    *state = (State){job, tk_case_program_new(job, 0), g_ptr_array_new()};
    if (!state->program)
        tk_fail_with(error, TK_ERROR_NOT_STARTED, "%s is no longer a test program", job->name);
    if (!state->program || !tk_case_program_list(state->program, error)) {
        close_state(state);
        return NULL;
    }
    g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL);
    for (guint number = 0; number < tk_suite_size(suite); number++) {
        const TkTest *test = tk_suite_test(suite, number);
        TkCase *own = may_be_of(test, job) && !test->is_gone
                          ? tk_case_program_find(state->program, test)
                          : NULL;
        if (!own || !g_hash_table_add(known, own))
            continue;
        state->start_seconds = test->start_seconds;
        if (tk_test_has_tag(test, TK_TAG_FIXTURE))
            g_ptr_array_add(state->fixtures, own);
    }
    for (guint index = 0; index < state->program->cases->len; index++) {
        const TkCase *own = state->program->cases->pdata[index];
        if (!g_hash_table_contains(known, own))
            g_ptr_array_add(unknown, g_strdup(own->name));
    }
    return state;
}

static char *selector_of(gpointer state, const TkTest *test) {
    const TkCase *own = tk_case_program_find(((State *)state)->program, test);
    return own ? g_strdup(own->name) : NULL;
}

static TkJob *job_for(gpointer data, const char *const *selectors, G_GNUC_UNUSED GError **error) {
    const State *state = data;
    TkCaseWave wave = {state->program, g_ptr_array_copy(state->fixtures, NULL, NULL),
                       state->start_seconds};
    for (; *selectors; selectors++) {
        TkCase *own = g_hash_table_lookup(state->program->by_name, *selectors);
        if (!g_ptr_array_find(state->fixtures, own, NULL))
            g_ptr_array_add(wave.chosen, own);
    }
    TkJob *job = tk_job_copy(state->job);
    job->split = TK_SPLIT_ANY;
    job->required_files = g_strdupv(state->job->required_files);
    job->most_turns = state->job->most_turns;
    job->repeat_rule = state->job->repeat_rule;
    job->data = g_memdup2(&wave, sizeof wave);
    job->free_data = tk_case_wave_free;
    return job;
}

static TkJob *job_alone(gpointer state, const TkTest *test, GError **error) {
    const TkCaseProgram *program = ((State *)state)->program;
    g_autoptr(GPtrArray) chosen = g_ptr_array_new();
    g_ptr_array_add(chosen, tk_case_program_find(program, test));
    if (chosen->pdata[0])
        return tk_case_program_job(program, chosen, NULL);
    tk_fail_with(error, TK_ERROR_NOT_STARTED, "its program no longer lists it");
    return NULL;
}

const TkSubsets tk_case_subsets = {.open = open_state,
                                   .selector_of = selector_of,
                                   .job_for = job_for,
                                   .job_alone = job_alone,
                                   .close = close_state};
