/* The recorder's end of the memory that it shares with one run of a job
 * (backends/native/wire/recording.h).
 *
 * The programs under test can write anything there, so every offset is checked, and callers work
 * on copies of the records. */
#pragma once

#include "backends/native/wire/recording.h"

#include "record/session.h"

typedef struct TkChannel TkChannel;

TkChannel *tk_channel_new(const TkFunctionGlobs *globs, GError **error);
void tk_channel_free(TkChannel *channel);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TkChannel, tk_channel_free)

/* Has the tests of Unity, cmocka and Check told apart. */
void tk_channel_take_roster(TkChannel *channel);

const char *tk_channel_path(const TkChannel *channel);
/* See TK_WIRE_MARK. */
guint64 tk_channel_mark(const TkChannel *channel);
/* Whether some instrumented process still has it mapped. */
gboolean tk_channel_is_in_use(const TkChannel *channel);
/* TK_WIRE_TROUBLE flags. */
guint32 tk_channel_trouble(const TkChannel *channel);
gboolean tk_channel_is_damaged(const TkChannel *channel);
void tk_channel_note_damage(TkChannel *channel);
void tk_channel_forget_damage(TkChannel *channel);

/* NULL, with the damage noted, unless all `size` bytes lie in the recording. */
const void *tk_channel_at(TkChannel *channel, TkWireOffset offset, guint64 size);
/* The caller frees it. */
char *tk_channel_string(TkChannel *channel, TkWireOffset offset);

/* Copies of the segments (TkWireSegment), oldest first. */
GArray *tk_channel_segments(TkChannel *channel);

typedef struct {
    TkWireCounterSet counter_set;
    const void *description;
    TkWireDescription sizes;
    const guint64 *counts; /* followed by the rest of the counter set, all within the recording */
} TkCounterSetView;

/* Appends a TkCounterSetView for each of a segment's counter sets. */
void tk_channel_counter_sets(TkChannel *channel, const TkWireSegment *segment, GArray *views);

/* A number that changes whenever any block runs. */
guint64 tk_channel_activity(TkChannel *channel);
