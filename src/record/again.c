#include "record/again.h"

#include "exec/job_index.h"
#include "exec/relisting.h"
#include "util/strings.h"

enum {
    LONGEST_SELECTION = 50000 /* in bytes, as a runner may take it in one argument */
};

/* The tests of one suite. */
typedef struct {
    const TkSuite *suite;
    const gboolean *is_wanted;
    GPtrArray *jobs;
    GHashTable *index;
} Part;

/* NULL if the job may as well run whole. */
static GPtrArray *list_selectors(const Part *part, const TkJob *job, const TkSubsets *subsets,
                                 gpointer state) {
    g_autoptr(GPtrArray) selectors = tk_strings_new();
    gsize length = 0;
    for (guint number = 0; number < tk_suite_size(part->suite); number++) {
        const TkTest *test = tk_suite_test(part->suite, number);
        g_autofree char *selector =
            part->is_wanted[number] && tk_job_index_find(part->index, test) == job
                ? subsets->selector_of(state, test)
                : NULL;
        length += selector && !subsets->takes_any_number ? strlen(selector) : 0;
        if (selector)
            tk_strings_add_sorted(selectors, selector);
    }
    if (selectors->len == 0 || length > LONGEST_SELECTION)
        return NULL;
    g_ptr_array_add(selectors, NULL);
    return g_steal_pointer(&selectors);
}

/* A job that runs only the wanted tests of another; NULL if its runner cannot. */
static TkJob *narrow(const Part *part, const TkJob *job) {
    const TkRunner *runner = tk_job_runner(job);
    const TkSubsets *subsets = runner ? runner->subsets : NULL;
    if (!subsets || (subsets->applies && !subsets->applies(job)) || job->after->len > 0)
        return NULL;
    g_autoptr(GPtrArray) unknown = tk_strings_new();
    g_autoptr(GError) cause = NULL;
    gpointer state = subsets->open(job, part->suite, unknown, &cause);
    g_autoptr(GPtrArray) selectors = state ? list_selectors(part, job, subsets, state) : NULL;
    TkJob *narrowed =
        selectors ? subsets->job_for(state, (const char **)selectors->pdata, &cause) : NULL;
    if (state)
        subsets->close(state);
    if (narrowed) {
        narrowed->whole = job;
        narrowed->is_anonymous = job->is_anonymous;
    }
    return narrowed;
}

static void count(GHashTable *counts, gpointer job, int change) {
    int earlier = GPOINTER_TO_INT(g_hash_table_lookup(counts, job));
    g_hash_table_insert(counts, job, GINT_TO_POINTER(earlier + change));
}

/* Asking a runner for some of its tests takes a start of its own, so it has to save many. */
static GPtrArray *choose_jobs(const Part *part, GPtrArray *narrowed) {
    g_autoptr(GHashTable) wanted = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) balance = g_hash_table_new(NULL, NULL);
    for (guint number = 0; number < tk_suite_size(part->suite); number++) {
        TkJob *job = tk_job_index_find(part->index, tk_suite_test(part->suite, number));
        count(balance, job, part->is_wanted[number] ? 1 : -1);
        if (part->is_wanted[number])
            g_hash_table_add(wanted, job);
    }
    GPtrArray *chosen = g_ptr_array_new();
    for (guint index = 0; index < part->jobs->len; index++) {
        TkJob *job = part->jobs->pdata[index];
        if (!job->is_fixture && !g_hash_table_contains(wanted, job))
            continue;
        TkJob *own = !job->is_fixture && GPOINTER_TO_INT(g_hash_table_lookup(balance, job)) < 0
                         ? narrow(part, job)
                         : NULL;
        if (own)
            g_ptr_array_add(narrowed, own);
        g_ptr_array_add(chosen, own ? own : job);
    }
    return chosen;
}

static GStrv globs_of(const char *scope, char sign) {
    g_auto(GStrv) lines = g_strsplit(scope ? scope : "", "\n", -1);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (GStrv line = lines; *line; line++) {
        if (**line == sign)
            g_strv_builder_add(builder, *line + 1);
    }
    g_auto(GStrv) globs = g_strv_builder_end(builder);
    return *globs ? g_steal_pointer(&globs) : NULL;
}

static void ask_backend(const TkTest *test, TkSessionOptions *options, GPtrArray *owned) {
    for (const TkBackend *const *backend = tk_backends; test->recipe && *backend; backend++) {
        if ((*backend)->recall_options && g_str_equal((*backend)->name, test->recipe->backend))
            (*backend)->recall_options(test->recipe, options, owned);
    }
}

static gboolean record_part(TkStore *store, Part part, const TkTest *example,
                            TkRecordOptions options, GError **error) {
    g_autoptr(GPtrArray) jobs = part.jobs =
        tk_jobs_as_recorded(part.suite, part.is_wanted, TRUE, error);
    if (!jobs)
        return FALSE;
    g_autoptr(GHashTable) index = tk_job_index_new(jobs);
    part.index = index;
    g_autoptr(GPtrArray) narrowed = tk_jobs_new();
    g_autoptr(GPtrArray) chosen = choose_jobs(&part, narrowed);
    g_auto(GStrv) include = globs_of(example->scope, '+');
    g_auto(GStrv) exclude = globs_of(example->scope, '-');
    g_autoptr(GPtrArray) owned = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    options.suite = example->suite;
    options.listing = example->is_listing_taken ? NULL : example->listing;
    options.repeats = 1;
    options.allows_empty = TRUE;
    options.session.scope.include = (const char **)include;
    options.session.scope.exclude = (const char **)exclude;
    options.session.wants_profiles = options.session.splits_subtests = TRUE;
    options.session.is_light = !tk_suite_has_kind(part.suite, TK_KIND_VALUE_KIND);
    ask_backend(example, &options.session, owned);
    g_auto(TkRecordSummary) summary = {0};
    return chosen->len == 0 || tk_record(store, chosen, &options, &summary, error);
}

gboolean tk_record_again(TkStore *store, const TkSuite *suite, const gboolean *is_wanted,
                         const TkRecordOptions *options, GError **error) {
    g_autoptr(GHashTable) done = g_hash_table_new(g_str_hash, g_str_equal);
    g_autofree gboolean *is_in_part = g_new(gboolean, tk_suite_size(suite));
    for (guint first = 0; first < tk_suite_size(suite); first++) {
        const TkTest *example = tk_suite_test(suite, first);
        if (!is_wanted[first] || !example->suite || !g_hash_table_add(done, example->suite))
            continue;
        for (guint test = 0; test < tk_suite_size(suite); test++)
            is_in_part[test] = is_wanted[test] &&
                               g_strcmp0(tk_suite_test(suite, test)->suite, example->suite) == 0;
        if (!record_part(store, (Part){suite, is_in_part}, example, *options, error))
            return FALSE;
    }
    return TRUE;
}
