/* What a test that a plugin has recorded needs to be run on mutants. */
#pragma once

#include "backends/plugin/plugin.h"
#include "formats/json_file.h"
#include "suite/suite.h"

/* The words of its recipe. Tests whose server is the same text can share one. A back end may add
 * its own. */
enum {
    TK_PLUGIN_WORD_VERSION,
    TK_PLUGIN_WORD_KILOBYTES, /* that its process had taken */
    TK_PLUGIN_WORD_SERVER,
    TK_PLUGIN_WORD_COUNT,
    TK_PLUGIN_WORD_ADDRESS = TK_PLUGIN_WORD_COUNT, /* if the plugin gave one: JSON for its server */
};

/* `command` is that of the process which ran the tests. The caller frees the result. */
char *tk_plugin_server_word(const TkLaunch *launch, const TkScope *scope, json_t *command);
/* For these two, `end` is the test's last event. */
TkDefinition tk_plugin_definition(const json_t *end, const TkScope *scope);
TkRecipe *tk_plugin_recipe_new(const TkPlugin *plugin, const char *server, const json_t *end,
                               const TkProfile *profile, const TkSites *sites, const char *root);

/* The `serve` of a plugin whose server is the recorded command. */
TkFolder *tk_plugin_server_launch(const TkPlugin *plugin, const TkTest *test, guint64 most_bytes,
                                  TkLaunch *launch, GError **error);

gboolean tk_plugin_understands(const TkPlugin *plugin, const TkRecipe *recipe);

/* The one that a test was recorded with. It owns its strings. */
typedef struct {
    TkScope scope;
} TkPluginScope;

TkPluginScope tk_plugin_scope_of(const TkTest *test);
void tk_plugin_scope_clear(TkPluginScope *own);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TkPluginScope, tk_plugin_scope_clear)

#define TK_PLUGIN_MISSING_FUNCTION "alone it does not run %s, as it did when it was recorded"
#define TK_PLUGIN_MORE_FUNCTIONS "alone it runs functions that it did not run when it was recorded"

/* A verdict rests on the profile, so a control must run the same functions. `run` has their ids,
 * and loses those that the profile has. */
gboolean tk_plugin_check_functions(const TkTest *test, const TkSites *sites, GHashTable *run,
                                   gboolean has_children, GError **error);
