/* What a test that a plugin has recorded needs to be run on mutants. */
#pragma once

#include "backends/plugin/plugin.h"
#include "formats/json_file.h"
#include "suite/suite.h"

/* The words of its recipe. Tests whose server is the same text can share one. */
enum {
    TK_PLUGIN_WORD_VERSION,
    TK_PLUGIN_WORD_KILOBYTES, /* that its process had taken */
    TK_PLUGIN_WORD_SERVER,
    TK_PLUGIN_WORD_COUNT,
};

/* `command` is that of the process which ran the tests. The caller frees the result. */
char *tk_plugin_server_word(const TkLaunch *launch, const TkScope *scope, json_t *command);
/* `end` is the test's last event. */
TkRecipe *tk_plugin_recipe_new(const TkPlugin *plugin, const char *server, const json_t *end,
                               const TkProfile *profile, const TkSites *sites, const char *root);

/* Fills an empty launch with what starts the test's server, and returns the plugin's folder. */
TkFolder *tk_plugin_server_launch(const TkPlugin *plugin, const TkTest *test, TkLaunch *launch,
                                  GError **error);

/* The TkFunction of each of its blocks of a kind, as a set. */
GHashTable *tk_profile_functions(const TkProfile *profile, TkKind kind, const TkSites *sites);
