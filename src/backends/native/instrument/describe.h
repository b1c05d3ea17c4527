/* Writes a function's description (backends/native/wire/description.h) and its slot, as assembly.
 */
#pragma once

#include "backends/native/instrument/gauges.h"

typedef struct {
    const TkGraph *graph;
    const TkGauges *gauges;
    const GArray *runs; /* of TkInstructionRun */
    guint number;       /* unique in its file */
    guint flags;
    guint64 data_hash;
    GHashTable *source_hashes; /* what is known so far, by the number of the file */
} TkDescribed;

void tk_describe(GString *output, const TkDescribed *function);
