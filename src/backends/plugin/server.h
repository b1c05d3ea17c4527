/* A plugin's process that has found the tests and run none, in a sandbox. It takes orders as lines
 * from a pipe, and replies in JSON on its output. */
#pragma once

#include "backends/plugin/plugin.h"
#include "formats/json_file.h"
#include "verify/mutator.h"

typedef struct TkPluginServer TkPluginServer;

/* For any test whose recipe has the same server. It lasts no longer than the calling thread. */
TkPluginServer *tk_plugin_server_new(const TkPlugin *plugin, const TkBenchSetup *setup,
                                     guint64 most_bytes, GError **error);
void tk_plugin_server_free(TkPluginServer *server);

/* Whether it still has what earlier orders told it. It stops once a run has left something behind.
 */
gboolean tk_plugin_server_is_running(const TkPluginServer *server);
/* Fails with TK_ERROR_NOT_STARTED if the command never comes to its tests. */
gboolean tk_plugin_server_start(TkPluginServer *server, gint64 deadline, GError **error);
gboolean tk_plugin_server_stop(TkPluginServer *server, GError **error);
/* Returns NULL without an error if the server ends, or does not reply within `seconds`. */
json_t *tk_plugin_server_ask(TkPluginServer *server, const char *order, double seconds,
                             gint64 deadline, GError **error);
