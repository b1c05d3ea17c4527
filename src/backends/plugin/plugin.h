/* A plugin instruments its language's source code from within the tests' own process, and speaks
 * the protocol of wire/log.h. This folder has all that testkin does with one, so such a back end
 * only has to say how its plugin gets into a command. */
#pragma once

#include "source/scope.h"
#include "util/folder.h"
#include "util/launch.h"

typedef struct {
    const char *backend;
    /* Results hold for one version: it rises when mutants, or what kills them, change. */
    const char *version;
    /* Has the command load it. The plugin finds its folder by itself. It is NULL for one that is
     * compiled in. */
    gboolean (*attach)(TkLaunch *launch, const char *mode, GError **error);
} TkPlugin;

/* As the settings spell them. */
#define TK_PLUGIN_RECORD "record"
#define TK_PLUGIN_OUTCOMES "outcomes"
#define TK_PLUGIN_LIST "list"
#define TK_PLUGIN_MUTATE "mutate"

/* Returns the plugin's folder, which must outlive the command. `scope` may be NULL. */
TkFolder *tk_plugin_prepare(const TkPlugin *plugin, const char *mode, const TkScope *scope,
                            TkLaunch *launch, GError **error);
