#include "util/stage.h"

#include <signal.h>

/* In microseconds. */
enum {
    FIRST_SILENCE = G_USEC_PER_SEC,
    TICK = G_USEC_PER_SEC / 10,
    MOMENT = G_USEC_PER_SEC / 4,
};

static GMutex lock;
static GSList *stages; /* the innermost first */
static const TkStage *shown;
static TkStageWatcher own_watcher;

static void show(const TkStage *stage) {
    if (own_watcher && (stage || shown))
        own_watcher(stage);
    shown = stage;
}

TkStage *tk_stage_begin(const char *name, guint64 count) {
    TkStage *stage = g_new(TkStage, 1);
    *stage = (TkStage){name, count, 0, g_get_monotonic_time()};
    g_mutex_lock(&lock);
    stages = g_slist_prepend(stages, stage);
    g_mutex_unlock(&lock);
    return stage;
}

void tk_stage_end(TkStage *stage) {
    g_mutex_lock(&lock);
    if (stage == shown)
        show(NULL);
    stages = g_slist_remove(stages, stage);
    g_mutex_unlock(&lock);
    g_free(stage);
}

G_GNUC_NORETURN static gpointer tick(G_GNUC_UNUSED gpointer data) {
    for (g_usleep(FIRST_SILENCE);; g_usleep(TICK)) {
        g_mutex_lock(&lock);
        const GSList *link = stages;
        while (link && g_get_monotonic_time() - ((TkStage *)link->data)->start < MOMENT)
            link = link->next;
        show(link ? link->data : NULL);
        g_mutex_unlock(&lock);
    }
}

/* Signals must interrupt the waits of the other threads, so this one takes none. */
static void start_ticking(void) {
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    g_thread_unref(g_thread_new("stages", tick, NULL));
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

void tk_stages_watch(TkStageWatcher watcher) {
    tk_stages_hide();
    if (watcher && !own_watcher)
        start_ticking();
    own_watcher = watcher;
    tk_stages_reveal();
}

void tk_stages_hide(void) {
    g_mutex_lock(&lock);
    show(NULL);
}

void tk_stages_reveal(void) {
    g_mutex_unlock(&lock);
}
