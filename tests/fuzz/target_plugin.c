#include "fuzz/targets.h"

#include "backends/plugin/log.h"
#include "backends/python/plugin.h"

/* The first line describes the code, and the others are the log. */
void fuzz_plugin_log(const FuzzInput *input) {
    g_auto(GStrv) lines = g_strsplit(input->text, "\n", -1);
    if (!lines[0])
        return;
    g_autoptr(TkFolder) folder = tk_folder_new(NULL);
    g_autofree char *path = g_build_filename(folder->path, TK_PLUGIN_CODE_PREFIX "1", NULL);
    g_assert_true(
        g_file_set_contents_full(path, lines[0], -1, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
    TkSessionOptions options = {.scope = {"/nowhere"}};
    g_autoptr(TkInventory) inventory = tk_inventory_new(&options.scope);
    TkHarvest harvest = {&tk_python_plugin, &(TkLaunch){.folder = "/nowhere"}, &options, inventory};
    tk_harvest_start(&harvest, folder->path);
    TkPluginLog *log = tk_plugin_log_new(&harvest);
    for (GStrv line = lines + 1; *line; line++)
        tk_plugin_log_read(log, *line);
    tk_plugin_log_close(log);
    for (guint index = 0; index < harvest.finished->len; index++) {
        const TkFeatureSet *blocks =
            ((TkTest *)harvest.finished->pdata[index])->profile.sets[TK_KIND_BLOCK];
        for (gsize own = 0; own < tk_feature_set_size(blocks); own++)
            g_assert_cmpuint(tk_feature_site(blocks->features[own]), <,
                             tk_sites_count(inventory->sites));
    }
    tk_harvest_clear(&harvest);
}
