#include "exec/schedule.h"

#include "util/error.h"

typedef enum {
    STATE_ABSENT,
    STATE_WAITING,
    STATE_RUNNING,
    STATE_SUCCEEDED,
    STATE_FAILED,
} State;

typedef struct {
    TkJobFunction run;
    gpointer data;
    GMutex mutex; /* guards the rest */
    GCond changed;
    GQueue waiting;
    GPtrArray *running;
    GHashTable *states;
    gboolean is_stopped;
} Schedule;

static State state_of(const Schedule *schedule, const TkJob *job) {
    return GPOINTER_TO_UINT(g_hash_table_lookup(schedule->states, job));
}

static void set_state(Schedule *schedule, const TkJob *job, State state) {
    g_hash_table_insert(schedule->states, (gpointer)job, GUINT_TO_POINTER(state));
}

static gboolean exclude_each_other(const TkJob *job, const TkJob *other) {
    for (GStrv lock = job->locks; lock && *lock && other->locks; lock++) {
        if (g_strv_contains((const char **)other->locks, *lock))
            return TRUE;
    }
    return job->runs_alone || other->runs_alone;
}

static gboolean can_start(const Schedule *schedule, const TkJob *job) {
    for (guint index = 0; index < job->after->len; index++) {
        State state = state_of(schedule, job->after->pdata[index]);
        if (state == STATE_WAITING || state == STATE_RUNNING)
            return FALSE;
    }
    for (guint index = 0; index < schedule->running->len; index++) {
        if (exclude_each_other(job, schedule->running->pdata[index]))
            return FALSE;
    }
    return TRUE;
}

/* NULL when no job will ever be ready. */
static TkJob *await_job(Schedule *schedule) {
    while (!schedule->is_stopped) {
        for (GList *link = schedule->waiting.head; link; link = link->next) {
            TkJob *job = link->data;
            if (can_start(schedule, job)) {
                g_queue_delete_link(&schedule->waiting, link);
                return job;
            }
        }
        if (schedule->running->len == 0 || schedule->waiting.length == 0)
            break;
        g_cond_wait(&schedule->changed, &schedule->mutex);
    }
    return NULL;
}

static const TkJob *find_failed_setup(const Schedule *schedule, const TkJob *job) {
    for (guint index = 0; index < job->setups->len; index++) {
        if (state_of(schedule, job->setups->pdata[index]) == STATE_FAILED)
            return job->setups->pdata[index];
    }
    return NULL;
}

static gpointer work(gpointer data) {
    Schedule *schedule = data;
    g_mutex_lock(&schedule->mutex);
    for (TkJob *job = NULL; (job = await_job(schedule));) {
        const TkJob *failed_setup = find_failed_setup(schedule, job);
        set_state(schedule, job, STATE_RUNNING);
        g_ptr_array_add(schedule->running, job);
        g_mutex_unlock(&schedule->mutex);

        TkJobEnd end = schedule->run(job, failed_setup, schedule->data);

        g_mutex_lock(&schedule->mutex);
        g_ptr_array_remove_fast(schedule->running, job);
        set_state(schedule, job, end == TK_JOB_SUCCEEDED ? STATE_SUCCEEDED : STATE_FAILED);
        if (end == TK_JOB_DEFERRED) {
            set_state(schedule, job, STATE_WAITING);
            g_queue_push_tail(&schedule->waiting, job);
        }
        schedule->is_stopped |= end == TK_JOB_STOPS_ALL;
        g_cond_broadcast(&schedule->changed);
    }
    g_mutex_unlock(&schedule->mutex);
    return NULL;
}

gboolean tk_schedule(const GPtrArray *jobs, guint threads, TkJobFunction run, gpointer data,
                     GError **error) {
    g_autoptr(GPtrArray) running = g_ptr_array_new();
    g_autoptr(GHashTable) states = g_hash_table_new(NULL, NULL);
    Schedule schedule = {.run = run, .data = data, .running = running, .states = states};
    g_mutex_init(&schedule.mutex);
    g_cond_init(&schedule.changed);
    for (guint index = 0; index < jobs->len; index++) {
        g_queue_push_tail(&schedule.waiting, jobs->pdata[index]);
        set_state(&schedule, jobs->pdata[index], STATE_WAITING);
    }

    g_autoptr(GPtrArray) helpers = g_ptr_array_new();
    for (guint index = 1; index < MIN(threads, jobs->len); index++)
        g_ptr_array_add(helpers, g_thread_new("job", work, &schedule));
    work(&schedule);
    for (guint index = 0; index < helpers->len; index++)
        g_thread_join(helpers->pdata[index]);

    const TkJob *stuck = schedule.is_stopped ? NULL : g_queue_peek_head(&schedule.waiting);
    g_queue_clear(&schedule.waiting);
    g_cond_clear(&schedule.changed);
    g_mutex_clear(&schedule.mutex);
    return !stuck || tk_fail(error, "%s can never start: tests depend on each other in a circle",
                             stuck->name);
}
