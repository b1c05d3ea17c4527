/* One run of one job, from starting its command to its tests. */
#pragma once

#include "coverage/covered_file.h"
#include "record/binaries.h"
#include "record/split.h"

/* What the attempts of a recording share. `mutex` guards all that follows it. */
typedef struct {
    TkFunctionGlobs functions;
    double timeout; /* for a job that has none of its own */
    gboolean is_light;
    int interrupt;          /* see TkProcessRequest */
    const char *java_agent; /* or NULL */
    gboolean has_calls;
    gboolean splits_subtests;
    gboolean is_rerun; /* only outcomes are wanted */
    GMutex *mutex;
    TkInventory *inventory;
    TkCoveredFiles *covered_files; /* for what other tools measure */
    TkCatalog *catalog;            /* for programs that `testkin cc` built */
    TkBinaries *binaries;          /* if set, unmodified programs are recorded instead */
    /* Of TkChannel (see record/strays.h), or of TkCallgrind: for the runs that were outlived. */
    GPtrArray *strays;
} TkAttemptContext;

/* A job that is not run: one test with an outcome and no profile. */
TkSplit tk_attempt_refused(const TkJob *job, TkOutcome outcome, const char *reason);

/* Returns FALSE if the recording cannot go on; without an error, if it was interrupted. `split`
 * then holds the tests that had finished. */
gboolean tk_attempt(const TkAttemptContext *context, const TkJob *job, TkSplit *split,
                    GError **error);

/* The same, for the runners that measure coverage themselves. */
typedef gboolean TkAttempter(const TkAttemptContext *context, const TkJob *job,
                             TkProcessRequest request, TkSplit *split, GError **error);
TkAttempter tk_attempt_pytest;
TkAttempter tk_attempt_go;
