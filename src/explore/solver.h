/* Finds inputs for another side of a decision. */
#pragma once

#include "explore/replay.h"

typedef struct TkSolver TkSolver;

/* `program` is the one that solver_main.c makes. Fails if it does not start. */
TkSolver *tk_solver_new(const char *program, double query_seconds, GError **error);
void tk_solver_free(TkSolver *solver);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TkSolver, tk_solver_free)

typedef enum {
    TK_SOLVED,
    TK_INFEASIBLE,
    TK_UNDECIDED,
} TkVerdict;

/* On TK_SOLVED, adds to `assignments` (of TkAssignment) all that a run needs to come to the
 * decision as this one did, and then take that side. Their text lies in the replay's arena. */
TkVerdict tk_solver_flip(TkSolver *solver, const TkReplay *replay, guint decision, guint side,
                         GArray *assignments);
