/* Follows a plugin's logs while its command runs, and has each test stored as it ends. */
#pragma once

#include "backends/plugin/plugin.h"
#include "record/empty_recording.h"
#include "record/observation.h"

/* These three serve as a back end's `prepare`, `collect` and `release`. */
gpointer tk_plugin_watch(const TkPlugin *plugin, TkObservation *observation, GError **error);
gboolean tk_plugin_collect(gpointer prepared, const TkObservation *observation, TkJobResult *result,
                           GError **error);
void tk_plugin_release(gpointer prepared);

/* For `explain_empty`. `advice` is for tests that ran no code that is recorded by default. */
char *tk_plugin_explain_empty(const TkEmptyRecording *recording, const char *advice);
