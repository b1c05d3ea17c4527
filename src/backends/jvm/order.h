/* One run of a test in a JVM that serves mutants (TestkinServer.java).
 *
 * An order is a line: the test's name and its selector, both in Base64; a mutant's key; and the
 * steps and milliseconds that the run may take. The reply is a JSON object with the fields below.
 */
#pragma once

#include "backends/plugin/server.h"
#include "exec/bounds.h"

/* In place of a mutant's key. */
enum {
    TK_JAVA_PLAIN = 0,
    TK_JAVA_WATCHED = -1,
};

typedef struct {
    /* Nothing has run, as the test has yet to pass in this JVM without a mutant. */
    gboolean is_stranger;
    gboolean is_lost; /* the JVM has ended, or has not replied */
    gboolean is_late;
    gboolean is_spoilt; /* something could not be undone, so the JVM has been stopped */
    /* The run before it in this JVM was one of the same test that passed without a mutant. */
    gboolean follows_control;
    gboolean follows_mutant; /* one has run in this JVM, at any time before */
    guint starts;            /* of tests of that name */
    TkOutcome outcome;       /* unknown unless the test has ended */
    gboolean has_other_failure;
    const char *message;
    gboolean has_fired; /* the mutant has made a difference */
    gint64 steps;
    double seconds;
    guint64 output; /* a digest */
    /* Of a watched run: a hash of its methods and branches, and the keys of the methods that it ran
     * and of the mutants that would have made a difference. */
    guint64 path;
    const json_t *keys;

    json_t *reply; /* owns the message and the keys */
} TkJavaRun;

void tk_java_run_clear(TkJavaRun *run);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TkJavaRun, tk_java_run_clear)

/* Starts the JVM again if it has stopped. Replaces what `run` held. */
gboolean tk_java_run(TkPluginServer *server, const TkBenchSetup *setup, gint64 key, TkBounds bounds,
                     TkJavaRun *run, GError **error);
gboolean tk_java_run_has_passed(const TkJavaRun *run);
