/* What the commands that order tests have in common: loading, budgets, and the list of picks. */
#pragma once

#include "advise/selection.h"
#include "cli/change_options.h"

typedef struct {
    GStrv keep;
    TkChangeFlags change;
    gboolean asks_runners; /* which tests they still list, before any is chosen */
} TkPlanningFlags;

void tk_planning_flags_clear(TkPlanningFlags *flags);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TkPlanningFlags, tk_planning_flags_clear)

GOptionEntry tk_pin_option(TkPlanningFlags *flags);
/* For a list of entries. */
#define TK_PLANNING_OPTIONS(flags)                                                                 \
    tk_pin_option(flags), tk_diff_option(&(flags)->change), tk_since_option(&(flags)->change),     \
        tk_ignore_option(&(flags)->change)

typedef struct {
    TkSuite *suite;
    TkImpact *impact; /* or NULL */
    TkOrderer *orderer;
    TkBilling billing; /* of the runner that a selection is for */
} TkPlanning;

/* `more` is for what else the command needs of the store. */
gboolean tk_planning_load(TkPlanning *planning, const TkPlanningFlags *flags,
                          const TkOptions *options, TkLoadFlags more, GError **error);
/* After more tests have been marked as gone. */
void tk_planning_renew(TkPlanning *planning, const TkPlanningFlags *flags,
                       const TkOptions *options);
void tk_planning_clear(TkPlanning *planning);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TkPlanning, tk_planning_clear)

gboolean tk_budget_read(const char *text, TkBudget *budget, GError **error);
/* As tk_select() for the text of a budget, and tells what it had to leave. */
GArray *tk_planning_select(const TkPlanning *planning, const char *budget_text, GError **error);
/* Says so, if times had to be guessed. */
void tk_planning_tell_untimed(const TkPlanning *planning);

/* Why a test has its place. The caller frees it. */
char *tk_planning_reason(const TkPlanning *planning, const TkPick *pick);
void tk_planning_print_picks(const TkPlanning *planning, const GArray *picks, TkTableFormat format);
/* Such as "12 of 80 tests (15.0%), 1.2 s of 9.0 s". The caller frees it. */
char *tk_planning_describe_share(const TkPlanning *planning, const GArray *picks);
