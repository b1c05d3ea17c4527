#include "cli/gating.h"

#include "advise/eligibility.h"
#include "advise/scopes.h"
#include "cli/checkout.h"
#include "cli/messages.h"
#include "cli/method_options.h"
#include "cli/progress.h"
#include "cli/record_report.h"
#include "cli/stored_commands.h"
#include "exec/relisting.h"
#include "record/again.h"
#include "util/error.h"
#include "util/interrupt.h"

#include <math.h>

enum {
    /* While the tests that may matter take longer than that, only a few are recorded at first. */
    SECONDS_WORTH_SAVING = 10,
    FIRST_RIVALS = 8,
};

static TkLoadFlags needs(void) {
    return tk_method_needs(TK_METHOD_CONTAINMENT) | TK_LOAD_PLACES | TK_LOAD_SOURCES |
           TK_LOAD_MUTANTS;
}

static gboolean find_new(TkGating *gating, const TkSuite *suite, GError **error) {
    GStrv globs = gating->options->operands;
    g_autoptr(GArray) tests = tk_options_match_tests(suite, globs, error);
    gating->new_names = tk_string_table_new();
    for (guint index = 0, own = 0; tests && index < tests->len; index++) {
        const char *name = tk_suite_test(suite, g_array_index(tests, guint, index))->name;
        if (globs || !tk_suite_find(gating->base, name, &own))
            g_hash_table_add(gating->new_names, g_strdup(name));
    }
    return tests != NULL;
}

static gboolean load_base(TkGating *gating, GError **error) {
    TkOptions options = *gating->options;
    options.store_path = (char *)gating->base_path;
    gating->base = tk_options_load(&options, needs(), error);
    if (!gating->base)
        return FALSE;
    gating->was_asked_for = g_new0(gboolean, tk_suite_size(gating->base));
    gating->changes = tk_base_changes_new(gating->base, gating->verification->root);
    return !gating->verification->root || tk_checkout_follow(&options, gating->base, error);
}

/* A store holds commands. */
static gboolean may_record(const TkGating *gating, const TkTest *test) {
    const TkVerification *verification = gating->verification;
    return verification->choices.may_run && verification->root && test->launch.command &&
           test->recipe && tk_eligibility(test) == TK_ELIGIBLE &&
           (gating->trusts_base || test->recipe->origin == tk_recipe_own_origin());
}

/* Where a runner can be asked for a test, that tells whether it is gone. */
static TkBaseRole *assign_roles(const TkGating *gating, gboolean *can_record) {
    TkBaseRole *roles = g_new0(TkBaseRole, tk_suite_size(gating->base));
    for (guint number = 0; number < tk_suite_size(gating->base); number++) {
        const TkTest *test = tk_suite_test(gating->base, number);
        const TkRunner *runner = tk_runner_named(test->launch.runner);
        gboolean is_listed_by_hand = runner && runner->listing && runner->listing->may_be_stream;
        *can_record |= may_record(gating, test);
        if (test->is_gone)
            roles[number] = TK_BASE_GONE;
        else if (may_record(gating, test) && !is_listed_by_hand)
            roles[number] = TK_BASE_PRESENT;
    }
    return roles;
}

static gboolean judge(TkGating *gating, GError **error) {
    TkSuite *suite = gating->verification->suite;
    guint count = tk_suite_size(suite);
    gsize most = count + (gating->base ? tk_suite_size(gating->base) : 0);
    g_autofree gboolean *is_new = g_new0(gboolean, most);
    g_autofree gboolean *runs_changed_code = g_new0(gboolean, most);
    g_autofree gboolean *is_renamed = g_new0(gboolean, most);
    for (guint test = 0; test < count; test++) {
        is_new[test] = g_hash_table_contains(gating->new_names, tk_suite_test(suite, test)->name);
        is_renamed[test] = is_new[test] && !gating->options->operands &&
                           tk_base_changes_rename(gating->changes, tk_suite_test(suite, test));
        runs_changed_code[test] =
            is_new[test] && gating->base &&
            tk_base_changes_reach(gating->changes, suite, tk_suite_test(suite, test));
    }
    gboolean can_record = FALSE;
    g_autofree TkBaseRole *roles = gating->base ? assign_roles(gating, &can_record) : NULL;
    if (gating->base)
        gating->match = tk_base_join(suite, gating->base, roles, is_new);
    tk_scopes_mark_narrow(suite);
    tk_verification_start(gating->verification);
    g_clear_pointer(&gating->elements, tk_elements_free);
    g_clear_pointer(&gating->rows, g_array_unref);
    gating->elements = tk_containment_elements(
        suite, gating->options->settings.methods[TK_METHOD_CONTAINMENT].weights);
    TkGate gate = {gating->verification->verifier,
                   gating->elements,
                   is_new,
                   gating->least,
                   gating->verification->choices.may_run,
                   count,
                   gating->base,
                   can_record,
                   runs_changed_code,
                   is_renamed};
    gating->rows = tk_gate_judge(&gate, error);
    return tk_verification_end(gating->rows != NULL);
}

/* Marks a test of the base, unless the store has it or it cannot be had. */
static void want(const TkGating *gating, const char *name, gboolean *is_wanted) {
    guint number = 0;
    if (tk_suite_find(gating->base, name, &number))
        is_wanted[number] = !gating->was_asked_for[number] &&
                            may_record(gating, tk_suite_test(gating->base, number));
}

static void want_rivals(const TkGating *gating, guint most, gboolean *is_wanted) {
    for (guint index = 0; gating->rows && index < gating->rows->len; index++) {
        const GArray *rivals = g_array_index(gating->rows, TkGateRow, index).wanted;
        for (guint turn = 0; turn < MIN(rivals->len, most); turn++)
            want(gating,
                 tk_suite_test(gating->verification->suite, g_array_index(rivals, guint, turn))
                     ->name,
                 is_wanted);
    }
}

static double seconds_of(const TkSuite *base, const gboolean *is_wanted) {
    double seconds = 0;
    for (guint test = 0; test < tk_suite_size(base); test++)
        seconds +=
            is_wanted[test] ? fmax(tk_test_latest_run(tk_suite_test(base, test))->seconds, 0) : 0;
    return seconds;
}

/* One that ran a changed file may now do anything that a new test does. Returns how many. */
static guint find_wanted(const TkGating *gating, gboolean *is_wanted) {
    const TkSuite *suite = gating->verification->suite;
    want_rivals(gating, G_MAXUINT, is_wanted);
    if (!gating->folder && seconds_of(gating->base, is_wanted) > SECONDS_WORTH_SAVING) {
        memset(is_wanted, 0, tk_suite_size(gating->base) * sizeof *is_wanted);
        want_rivals(gating, FIRST_RIVALS, is_wanted);
    }
    for (guint test = tk_suite_size(suite) - gating->match.borrowed, own = 0;
         gating->rows->len > 0 && test < tk_suite_size(suite); test++) {
        const char *name = tk_suite_test(suite, test)->name;
        if (tk_suite_find(gating->base, name, &own) &&
            tk_base_changes_outdate(gating->changes, tk_suite_test(gating->base, own)))
            want(gating, name, is_wanted);
    }
    guint count = 0;
    for (guint test = 0; test < tk_suite_size(gating->base); test++)
        count += is_wanted[test];
    return count;
}

/* People write a list of commands anew for each recording, so the stored ones serve. */
static gboolean record_into(const TkGating *gating, const char *path, const gboolean *is_wanted,
                            GError **error) {
    const TkVerification *verification = gating->verification;
    for (guint test = 0; test < tk_suite_size(gating->base); test++)
        ((TkTest *)gating->base->tests->pdata[test])->is_listing_taken |=
            tk_suite_test(gating->base, test)->listing &&
            g_file_test(tk_suite_test(gating->base, test)->listing, G_FILE_TEST_IS_REGULAR);
    tk_stored_commands_tell(gating->base, is_wanted);
    tk_interrupt_catch();
    double seconds = verification->choices.seconds;
    TkRecordOptions options = {.session = {.scope.root = verification->root,
                                           .timeout = isinf(seconds) ? 0 : seconds,
                                           .threads = 1,
                                           .show_progress = tk_progress_show},
                               .threads = 1,
                               .observer = tk_record_report_job};
    g_autoptr(TkStore) store = tk_store_open(path, TK_STORE_WRITE, error);
    gboolean has_recorded =
        store && tk_record_again(store, gating->base, is_wanted, &options, error);
    tk_progress_clear();
    return has_recorded;
}

static gboolean load(TkGating *gating, const char *path, GError **error) {
    TkOptions options = *gating->options;
    options.store_path = (char *)path;
    return tk_verification_load_suite(gating->verification, &options, needs(), error);
}

static gboolean load_with(TkGating *gating, const char *addition, GError **error) {
    g_autofree char *earlier = g_steal_pointer(&gating->copy_path);
    gating->copy_path = g_strconcat(addition, ".merged", NULL);
    g_autoptr(TkStore) store = tk_store_open(gating->copy_path, TK_STORE_WRITE, error);
    const char *paths[] = {earlier ? earlier : gating->options->store_path, addition, NULL};
    if (!store || !tk_store_merge(store, paths, &(TkIntake){0}, error))
        return FALSE;
    g_clear_pointer(&store, tk_store_close);
    return load(gating, gating->copy_path, error);
}

/* Returns whether the gate has more to go by. A test that cannot be recorded only leaves doubt. */
static gboolean record_wanted(TkGating *gating, GError **error) {
    g_autofree gboolean *is_wanted = g_new0(gboolean, tk_suite_size(gating->base));
    guint count = find_wanted(gating, is_wanted);
    if (count == 0 || gating->verification->choices.seconds <= 0 ||
        tk_verifier_obstacle(gating->verification->verifier) ||
        !(gating->folder || (gating->folder = tk_folder_new(error))))
        return FALSE;
    tk_notice("recording %u existing test%s again, to compare the new ones with", count,
              tk_plural(count));
    g_autofree char *path =
        g_strdup_printf("%s/%u.db", gating->folder->path, gating->recorded_again);
    g_autoptr(GError) cause = NULL;
    if (!record_into(gating, path, is_wanted, &cause)) {
        if (tk_error_is(cause, TK_ERROR_INTERRUPTED))
            return tk_fail_from(error, &cause);
        tk_notice("they could not be recorded: %s", cause->message);
        return FALSE;
    }
    gating->recorded_again += count;
    /* Those that have not appeared are gone, or fail to build. */
    for (guint test = 0; test < tk_suite_size(gating->base); test++) {
        gating->was_asked_for[test] |= is_wanted[test];
        ((TkTest *)gating->base->tests->pdata[test])->is_gone |= is_wanted[test];
    }
    return g_file_test(path, G_FILE_TEST_EXISTS)
               ? load_with(gating, path, error)
               : load(gating, gating->copy_path ? gating->copy_path : gating->options->store_path,
                      error);
}

static gboolean has_unsure_row(const GArray *rows) {
    for (guint index = 0; index < rows->len; index++) {
        if (g_array_index(rows, TkGateRow, index).verdict == TK_NOVELTY_UNSURE)
            return TRUE;
    }
    return FALSE;
}

static void tell_distrust(const TkGating *gating) {
    if (gating->trusts_base || !has_unsure_row(gating->rows))
        return;
    for (guint test = 0; test < tk_suite_size(gating->base); test++) {
        const TkRecipe *recipe = tk_suite_test(gating->base, test)->recipe;
        if (!recipe || recipe->origin == tk_recipe_own_origin())
            continue;
        tk_notice("the base was recorded elsewhere, so its tests are not started: if you trust "
                  "its commands, add --trust-base");
        return;
    }
}

gboolean tk_gating_run(TkGating *gating, GError **error) {
    TkVerification *verification = gating->verification;
    if (!load(gating, gating->options->store_path, error) ||
        (gating->base_path && !load_base(gating, error)) ||
        !find_new(gating, verification->suite, error))
        return FALSE;
    g_clear_pointer(&verification->budget, g_free);
    double deadline =
        (double)g_get_monotonic_time() / G_USEC_PER_SEC + verification->choices.seconds;
    for (gboolean goes_on = TRUE; goes_on;) {
        if (!judge(gating, error))
            return FALSE;
        verification->choices.seconds = deadline - (double)g_get_monotonic_time() / G_USEC_PER_SEC;
        goes_on = gating->base && record_wanted(gating, error);
        verification->choices.seconds = deadline - (double)g_get_monotonic_time() / G_USEC_PER_SEC;
    }
    if (gating->base && !*error)
        tell_distrust(gating);
    return *error == NULL;
}

void tk_gating_clear(TkGating *gating) {
    g_clear_pointer(&gating->rows, g_array_unref);
    g_clear_pointer(&gating->elements, tk_elements_free);
    g_clear_pointer(&gating->changes, tk_base_changes_free);
    g_clear_pointer(&gating->base, tk_suite_free);
    g_clear_pointer(&gating->new_names, g_hash_table_unref);
    g_clear_pointer(&gating->folder, tk_folder_free);
    g_free(gating->was_asked_for);
    g_free(gating->copy_path);
}
