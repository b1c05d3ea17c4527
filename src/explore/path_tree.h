/* Turns the runs of one test into facts. The runs form a tree, and each place where they part is a
 * branching point. Its sides are numbered in the order that they were found. */
#pragma once

#include "explore/replay.h"

/* `replays` holds TkReplay, with the test's own first. `left_out` has the starts of callees that
 * get no facts, or is NULL for the JDK's basics. `path_count` may be NULL. */
TkFacts *tk_path_tree_facts(const GPtrArray *replays, const char *const *left_out,
                            guint *path_count);
