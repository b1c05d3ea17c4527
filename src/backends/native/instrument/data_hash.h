/* A hash of what a function's code hash leaves out: the text of its strings, and the tables and
 * variables that it refers to, as far as they lie in its own file. A test's expected results are
 * often there. */
#pragma once

#include "backends/native/instrument/graph.h"

/* `known` is a table with direct keys that frees its values, for all functions of one file. */
guint64 tk_data_hash(const TkGraph *graph, GHashTable *known);
