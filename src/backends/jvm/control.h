/* What the runs of a Java test without a mutant have shown. */
#pragma once

#include "backends/jvm/keys.h"
#include "backends/jvm/order.h"

typedef struct {
    GHashTable *keys;    /* of its methods, and of the mutants that can make a difference */
    GPtrArray *borrowed; /* of TkMutant */
    gint64 steps;
    double seconds;
    guint64 output;
    gboolean varies;
    _Atomic gboolean has_unsteady_output;
} TkJavaControl;

/* These fail with TK_ERROR_COMMAND_FAILED if the test cannot be used. */

TkJavaControl *tk_java_control_new(TkPluginServer *server, const TkBenchSetup *setup,
                                   const TkJavaKeys *keys, GError **error);
void tk_java_control_free(TkJavaControl *control);

/* One run that must pass and leave nothing behind, if need be in a new JVM. */
gboolean tk_java_control_run(TkPluginServer *server, const TkBenchSetup *setup, gint64 key,
                             TkJavaRun *run, GError **error);
