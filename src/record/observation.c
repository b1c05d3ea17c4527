#include "record/observation.h"

#include "util/error.h"

#include <sys/timerfd.h>
#include <unistd.h>

enum {
    MICROSECONDS_BETWEEN_PEEKS = 500 * 1000,
    PAUSE_FOR_A_PEEK = 20, /* times as long as it took, if that is more */
};

TkObservation *tk_observation_prepare(const TkAttempt *attempt, const TkLaunch *launch,
                                      GError **error) {
    const TkJob *job = attempt->job;
    const TkSession *session = attempt->session;
    g_autoptr(TkObservation) observation = g_new0(TkObservation, 1);
    observation->attempt = *attempt;
    observation->prepared = g_ptr_array_new();
    tk_launch_copy(&observation->launch, launch);
    observation->request =
        (TkProcessRequest){.launch = &observation->launch,
                           .timeout = tk_job_timeout(job, session->options.timeout),
                           .echo = job->echo,
                           .reads_input = job->echo != NULL};
    for (guint index = 0; tk_backends[index]; index++) {
        const TkBackend *backend = tk_backends[index];
        gboolean watches = tk_backend_watches(backend, attempt->runner, &session->options);
        gpointer prepared =
            watches ? backend->prepare(session->states[index], observation, error) : NULL;
        if (watches && !prepared)
            return NULL;
        g_ptr_array_add(observation->prepared, prepared);
    }
    return g_steal_pointer(&observation);
}

void tk_observation_free(TkObservation *observation) {
    for (guint index = 0; index < observation->prepared->len; index++) {
        if (observation->prepared->pdata[index])
            tk_backends[index]->release(observation->prepared->pdata[index]);
    }
    g_ptr_array_unref(observation->prepared);
    tk_process_result_clear(&observation->process);
    tk_launch_clear(&observation->launch);
    g_free(observation);
}

static void set_timer(int timer, gint64 microseconds) {
    struct timespec pause = {microseconds / G_USEC_PER_SEC, microseconds % G_USEC_PER_SEC * 1000};
    timerfd_settime(timer, 0, &(struct itimerspec){.it_value = pause}, NULL);
}

static gboolean peek(gpointer data) {
    TkObservation *observation = data;
    TkSession *session = observation->attempt.session;
    gint64 start = g_get_monotonic_time();
    TK_SESSION_LOCK(session);
    for (guint index = 0; index < observation->prepared->len; index++) {
        gpointer prepared = observation->prepared->pdata[index];
        g_autoptr(GPtrArray) tests = prepared && tk_backends[index]->peek
                                         ? tk_backends[index]->peek(prepared, observation)
                                         : NULL;
        if (tests && tests->len > 0)
            session->store_drafts(session->recorder, observation->attempt.job, tests);
    }
    set_timer(observation->timer,
              MAX(MICROSECONDS_BETWEEN_PEEKS, PAUSE_FOR_A_PEEK * (g_get_monotonic_time() - start)));
    return TRUE;
}

gboolean tk_observation_run(TkObservation *observation, GError **error) {
    gboolean peeks = observation->attempt.session->store_drafts && !observation->request.watch.read;
    if (peeks) {
        observation->timer = timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC);
        set_timer(observation->timer, MICROSECONDS_BETWEEN_PEEKS);
        observation->request.watch = (TkProcessWatch){observation->timer, peek, observation};
    }
    gboolean has_run = tk_process_run(&observation->request, &observation->process, error);
    if (peeks)
        close(observation->timer);
    return has_run &&
           (observation->process.end != TK_PROCESS_INTERRUPTED || tk_fail_interrupted(error));
}

gboolean tk_observation_collect(TkObservation *observation, TkJobResult *result, GError **error) {
    *result = tk_job_result_whole(observation->attempt.job, &observation->process);
    for (guint index = 0; index < observation->prepared->len; index++) {
        gpointer prepared = observation->prepared->pdata[index];
        if (prepared && !tk_backends[index]->collect(prepared, observation, result, error))
            return FALSE;
    }
    for (guint index = 0; result->gap && index < result->tests->len; index++)
        tk_test_mark_partial(result->tests->pdata[index], result->gap);
    return TRUE;
}
