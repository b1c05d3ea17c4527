/* Tells apart the tests of one run of a job. */
#pragma once

#include "backends/native/channel.h"
#include "backends/native/probe_map.h"
#include "record/attempt.h"

typedef struct {
    const TkJob *job;
    const TkProcessResult *result;
    TkChannel *channel;
    TkProbeMap *probe_map;
    const TkSessionOptions *options;
    GHashTable *texts; /* see tk_native_recipe() */
} TkFinishedRun;

/* `result` starts as the whole job in one test, and stays so if no test marked its boundaries. */
void tk_split(const TkFinishedRun *run, TkJobResult *result);
/* For a command that is still running: the tests that have ended, after the first `*taken`. */
GPtrArray *tk_split_so_far(const TkFinishedRun *run, guint *taken);
