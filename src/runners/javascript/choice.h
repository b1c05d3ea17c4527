/* No runner of JavaScript's can be given an exact list of tests: they take patterns, titles repeat,
 * and an argument holds 128 kB. So the plugin leaves tests out from within. See Choice in
 * plugins/javascript/runners/file_run.js. */
#pragma once

#include "exec/selection.h"

extern const TkSubsets tk_javascript_subsets;

/* A script for NODE_OPTIONS, which needs no testkin. */
gboolean tk_javascript_write_selection(TkSelection *selection, GError **error);
