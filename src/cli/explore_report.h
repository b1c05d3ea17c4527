/* What `explore` prints. */
#pragma once

#include "cli/table.h"
#include "explore/explorer.h"

void tk_explore_report_tests(const TkExploration *exploration, TkTableFormat format);
/* Each side of each branch of the application, and what has reached it. */
void tk_explore_report_arcs(const TkExploration *exploration, const GArray *plans,
                            TkTableFormat format);
/* On standard error. */
void tk_explore_report_summary(const TkExploration *exploration, const GArray *plans);
