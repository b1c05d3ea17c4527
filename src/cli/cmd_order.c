#include "cli/filter_options.h"
#include "util/error.h"

#include <math.h>

TkExit tk_command_order(const TkCommand *command, GStrv arguments, GError **error) {
    g_auto(TkPlanningFlags) flags = {0};
    g_auto(TkFilterFlags) filter = {.wants_order = TRUE};
    gboolean is_per_second = FALSE;
    const GOptionEntry entries[] = {{"per-second", 0, 0, G_OPTION_ARG_NONE, &is_per_second,
                                     "Put first what adds most for its run time, not for one test",
                                     NULL},
                                    TK_PLANNING_OPTIONS(&flags),
                                    TK_FILTER_OPTIONS(&filter),
                                    G_OPTION_ENTRY_NULL};
    g_auto(TkOptions) options = {0};
    g_auto(TkPlanning) planning = {0};
    if (!tk_options_parse(command, &TK_JUDGING_SYNTAX(entries, 0), arguments, &options, error) ||
        !tk_filter_flags_check(&filter, &options, error) ||
        !tk_planning_load(&planning, &flags, &options, 0, error))
        return TK_EXIT_BAD_INPUT;
    if (is_per_second && !planning.orderer->seconds) {
        tk_fail(error, "--per-second: the store has no run times");
        return TK_EXIT_BAD_INPUT;
    }
    if (is_per_second)
        tk_planning_tell_untimed(&planning);
    g_autoptr(GArray) picks =
        tk_order(planning.orderer, (TkOrderRule){NULL, is_per_second, INFINITY});
    if (filter.runner)
        return tk_filter_print(&filter, &options, &planning, picks, error);
    tk_planning_print_picks(&planning, picks, options.format);
    return TK_EXIT_DONE;
}
