/* Go, through test programs that are built from rewritten source. Each process runs one test, whose
 * name within its package is the launch's `selector`. Its job keeps a TkGoFunction. */
#pragma once

#include "backends/go/recording.h"
#include "backends/plugin/plugin.h"
#include "record/observation.h"

extern const TkBackend tk_go_backend;
extern const TkMutator tk_go_mutator;
extern const TkPlugin tk_go_plugin;

/* Of a process that has been collected; NULL if no profiles were wanted. */
const TkGoRecording *tk_go_recording_of(const TkObservation *observation);
