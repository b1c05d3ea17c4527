/* A function's description, taken apart. See backends/native/wire/description.h. */
#pragma once

#include "backends/native/wire/description.h"
#include "record/flow/flow.h"

/* Its strings point into the bytes that it was read from. */
typedef struct {
    TkWireDescription header;
    guint64 source_hash;
    const char *name;
    const char *symbol;
    GPtrArray *files;    /* absolute paths */
    GPtrArray *blocks;   /* for each, a GArray of TkFlowPlace */
    GArray *edges;       /* of TkFlowArc, for each counter; from TK_FLOW_ENTRY if from no block */
    GArray *comparisons; /* of TkFlowPlace */
    GArray *results;     /* of guint32: their blocks */
    GPtrArray *loops;    /* for each, a GArray of guint32: its header, and its back edges */
} TkDescription;

/* Fails if the bytes are no description. The caller clears it either way. */
gboolean tk_description_read(const void *bytes, gsize size, TkDescription *description);
void tk_description_clear(TkDescription *description);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TkDescription, tk_description_clear)
