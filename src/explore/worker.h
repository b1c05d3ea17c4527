/* The JVM that runs one module's tests, again and again. One that dies is started anew. */
#pragma once

#include "backends/jvm/module.h"
#include "backends/jvm/tests.h"
#include "explore/replay.h"

typedef struct {
    const char *java;
    const char *agent;
    const char *const *jvm_options; /* or NULL */
    gboolean is_sandboxed;
    guint most_events;
    double run_seconds;
    double silent_seconds; /* after which it is killed, as when a set-up hangs */
} TkWorkerOptions;

typedef struct TkWorker TkWorker;

/* `folder` is an empty one for its own use. All these must outlive it. */
TkWorker *tk_worker_new(const TkWorkerOptions *options, const TkJavaModule *module,
                        const TkClassFiles *classes, const char *folder, GError **error);
void tk_worker_free(TkWorker *worker);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TkWorker, tk_worker_free)

TkLoaded *tk_worker_loaded(const TkWorker *worker);
/* The names of the methods that could not be traced. */
const GPtrArray *tk_worker_untraced(const TkWorker *worker);

/* One invocation of a test. */
typedef struct {
    char *name;
    GBytes *trace; /* NULL if its method was not entered, or the JVM was lost */
    char *outcome; /* NULL if it never ended */
    char *message;
} TkWorkerRun;

/* Of TkWorkerRun, with at least one. `invocation` is such as "[2]", or empty for all.
 * `assignments` may be NULL. Returns NULL if no JVM starts, or on an interrupt. */
GPtrArray *tk_worker_run(TkWorker *worker, const TkTestMethod *test, const char *invocation,
                         const GArray *assignments, GError **error);
