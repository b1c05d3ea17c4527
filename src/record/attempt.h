/* One run of one job, from starting its command to its tests. */
#pragma once

#include "record/split.h"

/* What the attempts of a recording share. `mutex` guards the catalog and the strays. */
typedef struct {
    TkFunctionGlobs functions;
    double timeout; /* for a job that has none of its own */
    gboolean is_light;
    int interrupt; /* see TkProcessRequest */
    GMutex *mutex;
    TkCatalog *catalog;
    GPtrArray *strays; /* of TkChannel: see record/strays.h */
} TkAttemptContext;

/* A job that is not run: one test with an outcome and no profile. */
TkSplit tk_attempt_refused(const TkJob *job, TkOutcome outcome, const char *reason);

/* Returns FALSE if the recording cannot go on; without an error, if it was interrupted. `split`
 * then holds the tests that had finished. */
gboolean tk_attempt(const TkAttemptContext *context, const TkJob *job, TkSplit *split,
                    GError **error);
