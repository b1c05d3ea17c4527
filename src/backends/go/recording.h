/* What one run of a Go test program has left in its shared memory. */
#pragma once

#include "backends/go/wire/recording.h"
#include "backends/plugin/code.h"

/* Returns a descriptor, or -1. */
int tk_go_memory_new(GError **error);
/* Before each run. */
void tk_go_memory_reset(int memory, TkGoHeader order);

typedef struct {
    GArray *rows; /* of TkGoRow: those of functions */
    char *texts;
    gsize text_size;
    GHashTable *parents; /* the names of tests that have subtests */
    gboolean has_met[TK_GO_EVENT_COUNT];
    gboolean is_full;
} TkGoRecording;

/* A mutant may have written anything there. */
TkGoRecording tk_go_recording_read(int memory);
void tk_go_recording_clear(TkGoRecording *recording);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TkGoRecording, tk_go_recording_clear)

/* Returns FALSE if a row is about code that nobody has described. */
gboolean tk_go_recording_draft(const TkGoRecording *recording, TkPluginCode *code, TkDraft *draft);
