/* A test's traces. Its calls fall into groups by their branching points, and the groups form a tree
 * by prefix. Each leaf gives one trace: the calls of all groups from the root down to it. */
#pragma once

#include "suite/facts.h"

/* `trace` holds TkCall pointers. Its first `shared` calls are those of the trace before it.
 * Returning FALSE ends the walk. */
typedef gboolean (*TkTraceVisitor)(const GPtrArray *trace, guint shared, gpointer data);

/* `calls` holds TkCall pointers, and gets sorted. Returns FALSE if the visitor did. */
gboolean tk_traces_walk(GPtrArray *calls, TkTraceVisitor visit, gpointer data);
