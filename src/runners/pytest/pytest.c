#include "runners/pytest/pytest.h"

#include "backends/backend.h"

extern const TkBackend tk_python_backend;

/* A subset is a list of ids, which must be among those that pytest lists now. */
typedef struct {
    const TkJob *job;
    TkPytestList *list;
} Subsets;

static gpointer open_subsets(const TkJob *job, const TkSuite *suite, GPtrArray *unknown,
                             GError **error) {
    g_auto(GStrv) command = tk_pytest_widen(&job->launch, NULL);
    TkPytestList *list =
        tk_pytest_list(&(TkLaunch){.command = command, .folder = job->launch.folder}, error);
    if (!list)
        return NULL;
    g_ptr_array_extend_and_steal(unknown, tk_pytest_arguments(list, suite, NULL));
    Subsets *state = g_new(Subsets, 1);
    *state = (Subsets){job, list};
    return state;
}

static char *selector_of(gpointer state, const TkTest *test) {
    const TkPytestList *list = ((const Subsets *)state)->list;
    return g_hash_table_contains(list->known, test->name) ? tk_pytest_argument(list, test->name)
                                                          : NULL;
}

static TkJob *job_for(gpointer state, const char *const *selectors, G_GNUC_UNUSED GError **error) {
    const Subsets *own = state;
    TkJob *job = tk_job_from_launch(own->job->name, &own->job->launch);
    tk_launch_set_command(&job->launch,
                          tk_pytest_command(own->list->command, selectors, (const char *[]){NULL}));
    return job;
}

static void close_subsets(gpointer state) {
    tk_pytest_list_free(((Subsets *)state)->list);
    g_free(state);
}

static const TkSubsets subsets = {
    .open = open_subsets,
    .selector_of = selector_of,
    .job_for = job_for,
    .close = close_subsets,
};

const TkRunner tk_pytest_runner = {
    .name = TK_PYTEST,
    .backend = &tk_python_backend,
    .program = TK_PYTEST_PROGRAM,
    .recognises = tk_is_pytest,
    .idle_words = {"-[qvxs]+|-r\\w+|-n(\\d+|auto)|--quiet|--verbose|--exitfirst|--no-header|--cov",
                   "-n|--numprocesses|--dist|--tb|--color|--durations|--maxfail|--junit-?xml|"
                   "--cov(?==)|--cov-report"},
    .filter_variable = "PYTEST_ADDOPTS",
    .filter_options = "(^|\\s)(-[km]|--(deselect|ignore|lf|last-failed|sw|stepwise|splits|shard)|[^"
                      "-\\s]\\S*(\\.py|/))",
    .subsets = &subsets,
    .file_separator = ".py::",
    .write_selection = tk_pytest_write_selection,
    .selects_from_listing = TRUE,
};
