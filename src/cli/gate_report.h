/* Tells the gate's verdicts to people, to scripts and to a CI server. */
#pragma once

#include "cli/gating.h"

void tk_gate_report_print(const TkGating *gating);
/* For the tests that do not pass or are in doubt. `sarif_path` may be NULL. */
gboolean tk_gate_report_annotate(const TkGating *gating, gboolean is_for_github,
                                 const char *sarif_path, GError **error);
