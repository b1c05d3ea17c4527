#include "suite/test.h"

#include "util/strings.h"

#include <math.h>
#include <string.h>

static const char *const outcome_names[TK_OUTCOME_COUNT] = {
    "passed", "failed", "error", "crashed", "timeout", "skipped", "unknown"};

const char *tk_outcome_name(TkOutcome outcome) {
    return outcome_names[outcome];
}

gboolean tk_outcome_from_name(const char *name, TkOutcome *outcome) {
    for (*outcome = 0; *outcome < TK_OUTCOME_COUNT; (*outcome)++) {
        if (g_ascii_strcasecmp(name, outcome_names[*outcome]) == 0)
            return TRUE;
    }
    return FALSE;
}

gboolean tk_outcome_is_failure(TkOutcome outcome) {
    return outcome >= TK_OUTCOME_FAILED && outcome <= TK_OUTCOME_TIMEOUT;
}

static void clear_run(gpointer run) {
    g_free(((TkRun *)run)->message);
}

GArray *tk_runs_new(void) {
    GArray *runs = g_array_new(FALSE, TRUE, sizeof(TkRun));
    g_array_set_clear_func(runs, clear_run);
    return runs;
}

static void clear_definition(TkDefinition *definition) {
    g_free(definition->file);
    g_free(definition->function);
    g_free(definition->fixtures);
}

TkTest *tk_test_new(const char *name) {
    TkTest *test = g_new0(TkTest, 1);
    test->name = g_strdup(name);
    test->tags = tk_strings_new();
    test->runs = tk_runs_new();
    return test;
}

void tk_test_free(TkTest *test) {
    if (!test)
        return;
    g_free(test->name);
    g_free(test->suite);
    g_free(test->listing);
    g_free(test->case_name);
    g_strfreev(test->former_names);
    g_free(test->job);
    clear_definition(&test->definition);
    tk_launch_clear(&test->launch);
    g_ptr_array_unref(test->tags);
    g_free(test->partial_reason);
    g_array_unref(test->runs);
    tk_profile_clear(&test->profile);
    g_clear_pointer(&test->facts, tk_facts_free);
    g_clear_pointer(&test->recipe, tk_recipe_free);
    g_clear_pointer(&test->results, tk_results_free);
    g_free(test);
}

GPtrArray *tk_tests_new(void) {
    return g_ptr_array_new_with_free_func((GDestroyNotify)tk_test_free);
}

void tk_test_mask(TkTest *test, const TkSecrets *secrets) {
    tk_secrets_mask_name(secrets, &test->name);
    tk_secrets_mask_name(secrets, &test->case_name);
    for (guint index = 0; index < test->runs->len; index++)
        tk_secrets_mask_output(secrets, &g_array_index(test->runs, TkRun, index).message);
}

void tk_test_add_tag(TkTest *test, const char *tag) {
    tk_strings_add_sorted(test->tags, tag);
}

gboolean tk_test_has_tag(const TkTest *test, const char *tag) {
    return g_ptr_array_find_with_equal_func(test->tags, tag, g_str_equal, NULL);
}

void tk_test_mark_gone(TkTest *test) {
    test->is_gone = test->is_unconfirmed = TRUE;
}

void tk_test_mark_partial(TkTest *test, const char *reason) {
    tk_test_add_tag(test, TK_TAG_PARTIAL);
    if (!test->partial_reason)
        test->partial_reason = g_strdup(reason);
}

void tk_test_add_run(TkTest *test, TkOutcome outcome, double seconds, const char *message) {
    TkRun run = {outcome, seconds, g_strdup(message)};
    g_array_append_val(test->runs, run);
}

const TkRun *tk_test_latest_run(const TkTest *test) {
    static const TkRun presumed = {TK_OUTCOME_PASSED, NAN, NULL};
    return test->runs->len > 0 ? &g_array_index(test->runs, TkRun, test->runs->len - 1) : &presumed;
}

static gboolean has_failed_within(const TkTest *test, guint latest_runs) {
    guint count = test->runs->len;
    for (guint index = count - MIN(count, latest_runs); index < count; index++) {
        if (tk_outcome_is_failure(g_array_index(test->runs, TkRun, index).outcome))
            return TRUE;
    }
    return FALSE;
}

gboolean tk_test_has_ever_failed(const TkTest *test) {
    return has_failed_within(test, G_MAXUINT);
}

gboolean tk_test_is_flaky(const TkTest *test) {
    return tk_test_latest_run(test)->outcome == TK_OUTCOME_PASSED &&
           (tk_test_has_tag(test, TK_TAG_FLAKY) || has_failed_within(test, TK_STEADY_RUNS));
}

/* `prefix` may be NULL. */
static const char *after(const char *name, const char *prefix, const char *separator) {
    return prefix && g_str_has_prefix(name, prefix) &&
                   g_str_has_prefix(name + strlen(prefix), separator)
               ? name + strlen(prefix) + strlen(separator)
               : name;
}

const char *tk_test_plain_name(const TkTest *test) {
    return after(test->name, test->suite, TK_SUITE_SEPARATOR);
}

const char *tk_test_own_name(const TkTest *test) {
    return after(tk_test_plain_name(test), test->job, "/");
}

gboolean tk_test_is_whole_job(const TkTest *test) {
    return g_strcmp0(tk_test_plain_name(test), test->job) == 0;
}
