/* A cell and a trial's memory, in which one test runs again and again: either as its whole command,
 * or in the children of a server. See backends/native/wire/trial.h. */
#pragma once

#include "backends/native/wire/trial.h"
#include "exec/bounds.h"
#include "exec/cell.h"
#include "verify/mutator.h"

typedef struct TkStation TkStation;

/* `setup` and `subject` must outlive it. */
TkStation *tk_station_new(const TkBenchSetup *setup, const TkWireSubject *subject, GError **error);
void tk_station_free(TkStation *station);

/* It lasts until the station's next run. */
typedef struct {
    gboolean is_known; /* else a server could not run it, and the rest says nothing */
    gboolean is_whole; /* `process` is the command's, and not that of one of its programs */
    TkProcessResult process;
    guint64 output_hash; /* which tells standard output from standard error */
    TkWireReport report;
    gboolean has_hit_bound;
    gint64 steps;
    guint64 peak_bytes;
    const guint8 *has_run; /* as in TkWireTrial, for a whole command without patches */
} TkStationRun;

/* `patches` holds TkWirePatch rows. Both fail only if nothing more should run. */
gboolean tk_station_run(TkStation *station, const GArray *patches, TkBounds bounds,
                        TkStationRun *run, GError **error);
/* Starts a server if there is none. `start` is for that. */
gboolean tk_station_fork(TkStation *station, const GArray *patches, TkBounds bounds, TkBounds start,
                         TkStationRun *run, GError **error);
