/* One process of a job, and the back ends that watch it. They prepare its launch, it runs, and they
 * collect what it did. A runner that has its own `run` takes these steps itself. */
#pragma once

#include "record/attempt.h"

struct TkObservation {
    TkAttempt attempt;
    /* Back ends may change these two while they prepare. The request refers to the launch. */
    TkLaunch launch;
    TkProcessRequest request;
    TkProcessResult process; /* once it has run */
    GPtrArray *prepared;     /* in the order of tk_backends; NULL for one that does not watch */
    int timer;               /* while it runs */
};

TkObservation *tk_observation_prepare(const TkAttempt *attempt, const TkLaunch *launch,
                                      GError **error);
void tk_observation_free(TkObservation *observation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TkObservation, tk_observation_free)

/* Fails with TK_ERROR_NOT_STARTED; or with TK_ERROR_INTERRUPTED, and can then still be collected.
 */
gboolean tk_observation_run(TkObservation *observation, GError **error);

/* `result` starts as the whole job in one test. Each back end in turn gives that its profile, or
 * puts the tests that it can tell apart in its place. */
gboolean tk_observation_collect(TkObservation *observation, TkJobResult *result, GError **error);
