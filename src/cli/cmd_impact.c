#include "cli/filter_options.h"
#include "cli/messages.h"
#include "util/error.h"

#include <math.h>
#include <stdio.h>

static void add_line_number(TkTable *table, guint line) {
    if (line > 0)
        tk_table_add_integer(table, line);
    else
        tk_table_add_text(table, NULL);
}

static void print_changes(const TkImpact *impact, TkTableFormat format) {
    static const char *const reaches[] = {"lines", "function", "file", "all"};
    g_autoptr(TkTable) table =
        tk_table_new(format, "file line last_line reach executing touched reason");
    for (guint index = 0; index < impact->changes->len; index++) {
        const TkChange *change = &g_array_index(impact->changes, TkChange, index);
        g_autofree char *reason = tk_change_describe(change);
        tk_table_add_text(table, change->file);
        add_line_number(table, change->lines.first);
        add_line_number(table, change->lines.last);
        tk_table_add_text(table, reaches[change->reach]);
        tk_table_add_integer(table, change->runners);
        tk_table_add_integer(table, change->touched);
        tk_table_add_text(table, reason);
    }
    tk_table_print(table);
}

static void print_tests(const TkPlanning *planning, const GArray *picks, TkTableFormat format) {
    g_autoptr(TkTable) table = tk_table_new(format, "test rank seconds reason");
    for (guint index = 0; index < picks->len; index++) {
        const TkTest *test = tk_suite_test(planning->suite, tk_pick_at(picks, index)->test);
        g_autofree char *reason = tk_planning_reason(planning, tk_pick_at(picks, index));
        tk_table_add_text(table, test->name);
        tk_table_add_integer(table, index + 1);
        tk_table_add_real(table, tk_test_latest_run(test)->seconds, 3);
        tk_table_add_text(table, reason);
    }
    tk_table_print(table);
    if (picks->len == 0)
        tk_notice("the change touches no recorded test%s",
                  tk_format_is_for_people(format)
                      ? ""
                      : "; beware that a runner may take an empty list for all tests");
    if (!tk_format_is_for_people(format))
        return;
    g_autofree char *share = tk_planning_describe_share(planning, picks);
    fputs(picks->len > 0 ? "\n" : "", stdout);
    tk_say("Run %s, and any that were added since the recording.", share);
    if (planning->impact->changes->len > 0) {
        putchar('\n');
        print_changes(planning->impact, format);
    }
}

TkExit tk_command_impact(const TkCommand *command, GStrv arguments, GError **error) {
    g_auto(TkPlanningFlags) flags = {0};
    g_auto(TkFilterFlags) filter = {0};
    gboolean lists_changes = FALSE;
    const GOptionEntry entries[] = {TK_PLANNING_OPTIONS(&flags),
                                    {"changes", 0, 0, G_OPTION_ARG_NONE, &lists_changes,
                                     "List only the changes, with what each reaches", NULL},
                                    TK_FILTER_OPTIONS(&filter),
                                    G_OPTION_ENTRY_NULL};
    g_auto(TkOptions) options = {0};
    g_auto(TkPlanning) planning = {0};
    if (!tk_options_parse(command, &TK_JUDGING_SYNTAX(entries, 0), arguments, &options, error) ||
        !tk_filter_flags_check(&filter, &options, error) ||
        !(tk_change_is_given(&flags.change) ||
          tk_fail(error, "impact needs --diff FILE or --since REV, as in: %s", command->example)) ||
        !(!lists_changes || !filter.runner ||
          tk_fail(error, "--changes and --for exclude each other: give one")) ||
        !tk_planning_load(&planning, &flags, &options, 0, error))
        return TK_EXIT_BAD_INPUT;
    if (planning.impact->changes->len == 0)
        tk_notice("no code has changed, apart from any comments, layout and ignored files");
    if (lists_changes) {
        print_changes(planning.impact, options.format);
        return TK_EXIT_DONE;
    }
    g_autoptr(GArray) picks =
        tk_order(planning.orderer, (TkOrderRule){planning.orderer->is_relevant, .room = INFINITY});
    if (filter.runner)
        return tk_filter_print(&filter, &options, &planning, picks, error);
    print_tests(&planning, picks, options.format);
    return TK_EXIT_DONE;
}
