/* Where the program still needs something that a probe would overwrite. */
#pragma once

#include "backends/native/instrument/graph.h"
#include "backends/native/instrument/x86.h"

typedef TkUse (*TkUseFunction)(const TkLine *line);

/* For each block, whether the value may be read after the block starts and before it is
 * overwritten. The caller frees the array. */
gboolean *tk_liveness(const TkGraph *graph, TkUseFunction use_of);
