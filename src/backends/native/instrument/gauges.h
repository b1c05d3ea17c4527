/* The places, beside its comparisons, where a function's probes take note of kinds of value. */
#pragma once

#include "backends/native/instrument/graph.h"

/* An instruction that computes what its function returns. */
typedef struct {
    guint block;
    guint line;
} TkResult;

typedef struct {
    guint header;
    GArray *back_edges; /* of guint */
} TkLoop;

typedef struct {
    GArray *results; /* of TkResult, in order. The flags are dead after each */
    GArray *loops;   /* of TkLoop. They are dead at each header */
} TkGauges;

TkGauges tk_gauges_find(const TkGraph *graph);
void tk_gauges_clear(TkGauges *gauges);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TkGauges, tk_gauges_clear)
