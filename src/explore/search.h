/* Explores one test: from its own path on, it tries each other side of each decision, those first
 * that no run of the test has taken. */
#pragma once

#include "explore/solver.h"
#include "explore/worker.h"

typedef struct {
    guint runs;
    guint depth;
    double seconds;
    gboolean has_fixture_inputs;
} TkSearchOptions;

typedef struct {
    guint runs;
    guint solved;  /* inputs that were found, and run */
    guint missed;  /* of those, the ones that did not take the side that they were solved for */
    guint refused; /* and the ones that needed an object that cannot be made */
} TkSearchCounts;

typedef struct {
    GPtrArray *replays; /* the test's own comes first */
    GPtrArray *bounds;  /* interned names of those that it has hit */
    TkSearchCounts counts;
} TkPathSearch;

/* `own` is a run without assignments that has a trace. Returns FALSE as tk_worker_run() does. */
gboolean tk_search_paths(const TkSearchOptions *options, TkWorker *worker, TkSolver *solver,
                         const TkTestMethod *test, const TkWorkerRun *own, TkPathSearch *search,
                         GError **error);
void tk_path_search_clear(TkPathSearch *search);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TkPathSearch, tk_path_search_clear)
