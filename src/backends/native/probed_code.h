/* Reads the machine code of functions that `testkin cc` built, without their probes. Only those
 * that ran are read, each once, however many programs it is linked into. */
#pragma once

#include "backends/native/wire/description.h"
#include "record/flow/flow.h"

typedef struct {
    const char *path;                     /* of the program or library */
    const TkWireDescription *description; /* the recording's copy, with all that follows */
    guint32 block_count;
    const GArray *arcs; /* of TkFlowArc */
    guint32 file_count;
} TkProbedFunction;

/* Keeps files open until it is freed. */
typedef struct TkProbedCode TkProbedCode;

TkProbedCode *tk_probed_code_new(void);
void tk_probed_code_free(TkProbedCode *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TkProbedCode, tk_probed_code_free)

/* Fails if the file is gone or has changed, or if the function cannot be decoded. The flow's places
 * refer to the description's files. */
gboolean tk_probed_code_flow(TkProbedCode *reader, const TkProbedFunction *function, TkFlow *flow,
                             GError **error);
