#include "backends/plugin/plugin.h"

#include "backends/plugin/wire/log.h"
#include "formats/json_file.h"
#include "util/error.h"

#include <glib/gstdio.h>

static json_t *make_settings(const char *mode, const TkScope *scope) {
    json_t *settings = json_pack("{ss}", "mode", mode);
    if (!scope)
        return settings;
    g_auto(GStrv) folders = tk_scope_test_globs(TRUE);
    g_auto(GStrv) files = tk_scope_test_globs(FALSE);
    json_object_set_new(settings, "root", json_string(scope->root));
    json_object_set_new(settings, "include", tk_json_strings_new(scope->include));
    json_object_set_new(settings, "exclude", tk_json_strings_new(scope->exclude));
    json_object_set_new(settings, "test_folders", tk_json_strings_new((const char **)folders));
    json_object_set_new(settings, "test_files", tk_json_strings_new((const char **)files));
    return settings;
}

TkFolder *tk_plugin_prepare(const TkPlugin *plugin, const char *mode, const TkScope *scope,
                            TkLaunch *launch, GError **error) {
    if (scope && !g_utf8_validate(scope->root, -1, NULL)) {
        tk_fail(error, "%s: the project's path must be UTF-8", scope->root);
        return NULL;
    }
    g_autoptr(TkFolder) folder = tk_folder_new(error);
    if (!folder || !plugin->attach(launch, mode, error))
        return NULL;
    g_autoptr(json_t) settings = make_settings(mode, scope);
    g_autofree char *text = json_dumps(settings, 0);
    g_autofree char *path = g_build_filename(folder->path, TK_PLUGIN_SETTINGS_FILE, NULL);
    g_autofree char *cache = g_build_filename(folder->path, TK_PLUGIN_CACHE_FOLDER, NULL);
    g_mkdir(cache, 0700);
    if (!g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_NONE, 0600, error))
        return NULL;
    tk_launch_set_variable(launch, TK_PLUGIN_VARIABLE, folder->path);
    tk_launch_set_variable(launch, TK_PLUGIN_LEADER_VARIABLE, NULL);
    return g_steal_pointer(&folder);
}
