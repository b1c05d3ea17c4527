/* A plugin instruments its language's source code from within the tests' own process, and speaks
 * the protocol of wire/log.h. This folder has all that testkin does with one, so such a back end
 * only has to say how its plugin gets into a command. */
#pragma once

#include "source/scope.h"
#include "suite/test.h"
#include "util/folder.h"
#include "util/launch.h"

typedef struct TkPlugin {
    const char *backend;
    /* Results hold for one version: it rises when mutants, or what kills them, change. */
    const char *version;
    const char *runners; /* those whose tests it sees, for a message; or NULL */
    /* Has the command load it. The plugin finds its folder by itself. It is NULL for one that is
     * compiled in. */
    gboolean (*attach)(TkLaunch *launch, const char *mode, GError **error);
    /* Fills an empty launch with what starts a test's server of mutants, which may take so much
     * memory, and returns the plugin's folder. It is NULL for one that has no server. */
    TkFolder *(*serve)(const struct TkPlugin *plugin, const TkTest *test, guint64 most_bytes,
                       TkLaunch *launch, GError **error);
} TkPlugin;

/* As the settings spell them. */
#define TK_PLUGIN_RECORD "record"
#define TK_PLUGIN_OUTCOMES "outcomes"
#define TK_PLUGIN_LIST "list"
#define TK_PLUGIN_MUTATE "mutate"

/* Returns the plugin's folder, which must outlive the command. `scope` may be NULL. */
TkFolder *tk_plugin_prepare(const TkPlugin *plugin, const char *mode, const TkScope *scope,
                            TkLaunch *launch, GError **error);
