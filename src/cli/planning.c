#include "cli/planning.h"

#include "advise/eligibility.h"
#include "cli/caveats.h"
#include "cli/checkout.h"
#include "cli/messages.h"
#include "cli/method_options.h"
#include "cli/stored_commands.h"
#include "exec/relisting.h"
#include "util/error.h"
#include "util/strings.h"

#include <math.h>
#include <string.h>

void tk_planning_flags_clear(TkPlanningFlags *flags) {
    g_clear_pointer(&flags->keep, g_strfreev);
    tk_change_flags_clear(&flags->change);
}

GOptionEntry tk_pin_option(TkPlanningFlags *flags) {
    return (GOptionEntry){"keep", .arg = G_OPTION_ARG_FILENAME_ARRAY, &flags->keep,
                          "Pin these tests: run them always, and first (repeatable)", "GLOB"};
}

/* A test that is gone must not be chosen in place of one that is there. */
static gboolean leave_out_unlisted(TkSuite *suite, const TkOptions *options, GError **error) {
    g_autofree gboolean *is_listed = g_new(gboolean, tk_suite_size(suite));
    gboolean has_listing = FALSE;
    for (guint test = 0; test < tk_suite_size(suite); test++)
        has_listing |= is_listed[test] = tk_runner_listing(tk_suite_test(suite, test)) != NULL;
    if (has_listing && !tk_checkout_follow(options, suite, error))
        return FALSE;
    tk_stored_commands_tell(suite, is_listed);
    tk_checkout_mark_unlisted(suite);
    return TRUE;
}

static void tell_gone(const TkSuite *suite) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint test = 0; test < tk_suite_size(suite); test++) {
        if (tk_suite_test(suite, test)->is_gone)
            g_ptr_array_add(names, tk_suite_test(suite, test)->name);
    }
    tk_notice_list("left out, as they have gone since the recording", (char **)names->pdata,
                   names->len);
}

void tk_planning_renew(TkPlanning *planning, const TkPlanningFlags *flags,
                       const TkOptions *options) {
    tell_gone(planning->suite);
    g_auto(GStrv) keep = tk_strings_join(options->settings.keep, flags->keep);
    g_clear_pointer(&planning->orderer, tk_orderer_free);
    planning->orderer =
        tk_orderer_new(planning->suite, options->settings.methods[TK_METHOD_CONTAINMENT].weights,
                       (const char **)keep, planning->impact);
}

gboolean tk_planning_load(TkPlanning *planning, const TkPlanningFlags *flags,
                          const TkOptions *options, TkLoadFlags more, GError **error) {
    g_autoptr(GPtrArray) diffs = NULL;
    if (tk_change_is_given(&flags->change))
        diffs = tk_change_read(&flags->change, error);
    else if (flags->change.ignore)
        tk_fail(error, "--ignore needs --diff or --since");
    more |= tk_method_needs(TK_METHOD_CONTAINMENT) | TK_LOAD_MUTANTS |
            (diffs ? TK_LOAD_PLACES | TK_LOAD_SOURCES : 0);
    const TkSuite *suite = planning->suite = *error ? NULL : tk_options_load(options, more, error);
    if (!suite || (flags->asks_runners && !leave_out_unlisted(planning->suite, options, error)))
        return FALSE;
    tk_notice_changed_functions(suite, (const TkTest **)suite->tests->pdata, tk_suite_size(suite));
    tk_caveats_tell_idle_globs(suite, options->settings.keep, flags->keep);
    if (diffs) {
        if (!tk_change_complete(diffs, &flags->change, options, suite, error))
            return FALSE;
        planning->impact = tk_impact_find(suite, diffs);
        tk_change_tell(planning->impact, suite);
    }
    tk_planning_renew(planning, flags, options);
    return TRUE;
}

void tk_planning_clear(TkPlanning *planning) {
    g_clear_pointer(&planning->orderer, tk_orderer_free);
    g_clear_pointer(&planning->impact, tk_impact_free);
    g_clear_pointer(&planning->suite, tk_suite_free);
}

gboolean tk_budget_read(const char *text, TkBudget *budget, GError **error) {
    char *unit = NULL;
    double number = g_ascii_strtod(text, &unit);
    if (*unit && !g_str_equal(unit, "%"))
        *budget = (TkBudget){TK_BUDGET_SECONDS, tk_options_seconds(text)};
    else
        *budget = (TkBudget){*unit ? TK_BUDGET_PERCENT : TK_BUDGET_TESTS, number};
    if (text[strspn(text, "0123456789.%hmins")] || !isfinite(budget->amount) ||
        budget->amount <= 0 || (budget->unit == TK_BUDGET_PERCENT && number > 100) ||
        (budget->unit == TK_BUDGET_TESTS && number != floor(number)))
        return tk_fail(
            error,
            "--budget takes a share up to 100%% (20%%), a number of tests (300) or a time "
            "(90s, 5m, 1h30m), above 0, not \"%s\"",
            text);
    return TRUE;
}

void tk_planning_tell_untimed(const TkPlanning *planning) {
    if (planning->orderer->untimed > 0)
        tk_notice("tests without a run time, which count as the median: %u",
                  planning->orderer->untimed);
}

static void tell_what_is_left(const TkOrderer *orderer, const GArray *picks) {
    guint failures = 0;
    guint optional = 0;
    for (guint test = 0; test < tk_suite_size(orderer->suite); test++) {
        optional += orderer->is_relevant[test] && !orderer->is_always_run[test];
        failures += orderer->is_relevant[test] &&
                    tk_test_has_ever_failed(tk_suite_test(orderer->suite, test));
    }
    guint chosen = 0;
    for (guint index = 0; index < picks->len; index++) {
        guint test = tk_pick_at(picks, index)->test;
        chosen += !orderer->is_always_run[test];
        failures -= tk_test_has_ever_failed(tk_suite_test(orderer->suite, test));
    }
    if (chosen == 0 && optional > 0)
        tk_notice("the tests that must always run take the whole budget, so no other is selected");
    if (failures > 0)
        tk_notice("tests that have failed, and do not fit in the budget: %u", failures);
    if (orderer->impact && chosen < optional)
        tk_notice("tests that the change could touch, and that do not fit in the budget: %u",
                  optional - chosen);
}

GArray *tk_planning_select(const TkPlanning *planning, const char *budget_text, GError **error) {
    TkBudget budget;
    if (!tk_budget_read(budget_text, &budget, error))
        return NULL;
    budget.billing = planning->billing;
    GArray *picks = tk_select(planning->orderer, budget, error);
    if (!picks) {
        g_prefix_error(error, "--budget %s: ", budget_text);
        return NULL;
    }
    if (budget.unit == TK_BUDGET_SECONDS)
        tk_planning_tell_untimed(planning);
    tell_what_is_left(planning->orderer, picks);
    return picks;
}

static const char *reason_of_tier(const TkTest *test, TkTier tier) {
    static const char *const reasons[TK_TIER_COUNT] = {
        [TK_TIER_FAILING] = "failed last time",
        [TK_TIER_PINNED] = "pinned",
        [TK_TIER_FAILED_BEFORE] = "has failed before",
        [TK_TIER_PARTIAL] = "always run: its profile is partial",
        [TK_TIER_UNTOUCHED] = "beyond the change's reach",
        [TK_TIER_UNPROFILED] = "always run: it has no usable profile"};
    return tier == TK_TIER_PINNED && tk_test_has_tag(test, TK_TAG_FIXTURE)
               ? "a fixture of other tests"
               : reasons[tier];
}

char *tk_planning_reason(const TkPlanning *planning, const TkPick *pick) {
    const TkImpact *impact = planning->impact;
    const char *own = reason_of_tier(tk_suite_test(planning->suite, pick->test),
                                     planning->orderer->tiers[pick->test]);
    if (impact && impact->touches[pick->test] != TK_TOUCH_NONE) {
        g_autofree char *place = tk_change_place(
            &g_array_index(impact->changes, TkChange, impact->first_changes[pick->test]));
        return g_strconcat(own ? own : "", own ? "; " : "",
                           impact->touches[pick->test] == TK_TOUCH_DIRECT ? "executes "
                                                                          : "could be touched by ",
                           place, NULL);
    }
    if (own || impact)
        return g_strdup(own ? own : "its profile may not show all that it runs");
    return g_strdup(pick->new_arcs > 0       ? "adds code"
                    : pick->new_kills > 0    ? "kills more mutants"
                    : pick->new_features > 0 ? "adds counts or values"
                                             : "repeats what has run least often");
}

void tk_planning_print_picks(const TkPlanning *planning, const GArray *picks,
                             TkTableFormat format) {
    g_autoptr(TkTable) table =
        tk_table_new(format, "rank test seconds new_arcs new_features reason");
    for (guint index = 0; index < picks->len; index++) {
        const TkPick *pick = tk_pick_at(picks, index);
        const TkTest *test = tk_suite_test(planning->suite, pick->test);
        g_autofree char *reason = tk_planning_reason(planning, pick);
        tk_table_add_integer(table, index + 1);
        tk_table_add_text(table, test->name);
        tk_table_add_real(table, tk_test_latest_run(test)->seconds, 3);
        tk_table_add_integer(table, pick->new_arcs);
        tk_table_add_integer(table, pick->new_features);
        tk_table_add_text(table, reason);
    }
    tk_table_print(table);
}

char *tk_planning_describe_share(const TkPlanning *planning, const GArray *picks) {
    guint count = tk_suite_size(planning->suite);
    const double *seconds = planning->orderer->seconds;
    double total = 0;
    double own = 0;
    for (guint test = 0; seconds && test < count; test++)
        total += seconds[test];
    for (guint index = 0; seconds && index < picks->len; index++)
        own += seconds[tk_pick_at(picks, index)->test];
    g_autofree char *own_text = tk_describe_seconds(own);
    g_autofree char *total_text = tk_describe_seconds(total);
    g_autofree char *time =
        seconds ? g_strdup_printf(", %s of %s", own_text, total_text) : g_strdup("");
    return g_strdup_printf("%u of %u tests (%.1f%%)%s", picks->len, count,
                           100.0 * picks->len / count, time);
}
