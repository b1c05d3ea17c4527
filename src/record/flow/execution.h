/* Static execution: works out a test's def-use pairs from its blocks, arcs and slices, after it has
 * run, so that they cost the program nothing. */
#pragma once

#include "record/flow/flow.h"
#include "suite/profile.h"
#include "suite/sites.h"

typedef struct TkExecutor TkExecutor;

/* `sites` must outlive it. */
TkExecutor *tk_executor_new(TkSites *sites);
void tk_executor_free(TkExecutor *executor);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TkExecutor, tk_executor_free)

/* Makes a function known. `function` is one of the sites', `block_sites` has the site of each
 * block, and `files` has the names that the flow's places refer to, which must outlive the
 * executor. */
void tk_executor_add(TkExecutor *executor, const TkFunction *function, const TkFlow *flow,
                     const guint32 *block_sites, GPtrArray *files);

/* Gives the profile the pairs of the known functions that it ran. A function with more than
 * TK_PAIR_LIMIT of them gives none, and its TkFunction is added to `too_large`. */
void tk_executor_run(TkExecutor *executor, TkProfile *profile, GPtrArray *too_large);
