/* What to explore: by Hyperion's configuration, or else in the Maven project at hand. */
#pragma once

#include "cli/hyperion/configuration.h"
#include "explore/explorer.h"

typedef struct {
    TkHyperionConfiguration configuration; /* its root is NULL if there is none */
    GPtrArray *modules;
    GArray *plans;     /* of TkModulePlan */
    char *suite;       /* its name in the store */
    gboolean is_whole; /* no test is left out just for now */
    GStrv left_out;
    const char *output_path; /* or NULL */
    double depth;            /* these two are NAN if the configuration does not say */
    double seconds;
} TkExplorePlan;

/* With `globs`, only the tests that match one of them. */
gboolean tk_explore_plan_make(const TkOptions *options, GStrv globs, TkExplorePlan *plan,
                              GError **error);
void tk_explore_plan_clear(TkExplorePlan *plan);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TkExplorePlan, tk_explore_plan_clear)
