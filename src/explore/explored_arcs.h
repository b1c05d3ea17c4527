/* The application's conditional arcs, and what reached each. */
#pragma once

#include "explore/explorer.h"

typedef struct {
    const TkClass *class;
    const TkJavaMethod *method;
    guint line;
    guint target_line;
    TkArcReach reach;
} TkExploredArc;

/* TkExploredArc rows, which point into `plans` (TkModulePlan). A class that several modules use
 * counts once. */
GArray *tk_explored_arcs(const TkExploration *exploration, const GArray *plans);
