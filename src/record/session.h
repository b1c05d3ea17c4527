/* What the jobs of one recording, or of one run, have in common: the options, the sites that they
 * have met, and each back end's own state. */
#pragma once

#include "backends/backend.h"
#include "record/inventory.h"
#include "runners/runner.h"

/* Globs for the names of functions; any may be NULL. */
typedef struct {
    const char *const *tests;
    const char *const *setups;
    const char *const *teardowns;
} TkFunctionGlobs;

/* Each back end takes what it has a use for. */
struct TkSessionOptions {
    TkScope scope;
    TkFunctionGlobs functions;
    double timeout; /* for a job that has none of its own */
    guint threads;  /* for the tests of a command that runs each in a process of its own */
    void (*show_progress)(guint done, guint count); /* of those; or NULL */
    gboolean wants_profiles; /* else back ends only serve to tell a command's tests apart */
    gboolean is_light;
    gboolean is_binary; /* the programs were not built with `testkin cc` */
    gboolean has_calls;
    gboolean splits_subtests;
};

struct TkSession {
    TkSessionOptions options;
    gpointer *states; /* in the order of tk_backends */
    GMutex mutex;     /* guards what those point to, and the rest */
    TkInventory *inventory;
    TkDigests *digests;
    guint64 origin;
    /* Stores those of a running job's finished tests (TkTest) that are not stored yet. They must
     * still be among its results. The mutex is held. It is NULL where nothing is stored early. */
    void (*store_early)(gpointer recorder, const TkJob *job, const GPtrArray *tests);
    /* The same for tests that the job's results will replace, and that are only there in case
     * testkin is killed. */
    void (*store_drafts)(gpointer recorder, const TkJob *job, const GPtrArray *tests);
    gpointer recorder;
};

/* What `options` points to must outlive it. */
TkSession *tk_session_new(const TkSessionOptions *options);
/* One that only runs tests. */
TkSession *tk_session_for_outcomes(double timeout);
void tk_session_free(TkSession *session);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TkSession, tk_session_free)

/* Holds the mutex to the end of the block. */
#define TK_SESSION_LOCK(session)                                                                   \
    G_GNUC_UNUSED g_autoptr(GMutexLocker) session_lock = g_mutex_locker_new(&(session)->mutex)

/* Whether a back end watches the commands of a runner, which may be NULL. */
gboolean tk_backend_watches(const TkBackend *backend, const TkRunner *runner,
                            const TkSessionOptions *options);
