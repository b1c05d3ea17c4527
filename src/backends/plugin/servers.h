/* The servers of one verification. Starting one takes seconds, so each serves test after test. All
 * of this is safe on several threads. */
#pragma once

#include "backends/plugin/server.h"

typedef struct TkPluginServers TkPluginServers;

TkPluginServers *tk_plugin_servers_new(const TkPlugin *plugin, const TkSuite *suite);
/* All have been given back. */
void tk_plugin_servers_free(TkPluginServers *servers);

/* One that is running, for the caller alone. */
TkPluginServer *tk_plugin_servers_take(TkPluginServers *servers, const TkBenchSetup *setup,
                                       GError **error);
void tk_plugin_servers_give_back(TkPluginServers *servers, const TkTest *test,
                                 TkPluginServer *server);
