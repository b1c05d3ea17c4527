/* What the process is busy with, so that a long wait is never silent. A stage costs next to nothing
 * while nobody watches. All of this is safe on several threads. */
#pragma once

#include <glib.h>

typedef struct {
    const char *name; /* such as "reading the store" */
    guint64 count;    /* of its steps; 0 if that is unknown */
    _Atomic guint64 done;
    gint64 start; /* by g_get_monotonic_time() */
} TkStage;

/* Stages nest. `name` must outlive it. */
TkStage *tk_stage_begin(const char *name, guint64 count);
void tk_stage_end(TkStage *stage);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TkStage, tk_stage_end)

/* One that lasts until the end of the block. */
#define TK_STAGE(name)                                                                             \
    G_GNUC_UNUSED g_autoptr(TkStage) G_PASTE(stage, __LINE__) = tk_stage_begin(name, 0)

static inline void tk_stage_advance(TkStage *stage, guint64 steps) {
    stage->done += steps;
}

/* Gets the stage to show, or NULL to take the last one off the screen. */
typedef void (*TkStageWatcher)(const TkStage *stage);

/* From a second on, a thread of its own keeps showing the innermost stage that has lasted a
 * moment. With NULL, no more are shown. */
void tk_stages_watch(TkStageWatcher watcher);
/* Between these two the screen is free of any stage. */
void tk_stages_hide(void);
void tk_stages_reveal(void);
