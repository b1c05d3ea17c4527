/* Reads one log of a plugin, line by line, into tests. */
#pragma once

#include "backends/plugin/code.h"
#include "backends/plugin/plugin.h"
#include "record/session.h"

/* What the logs of one command have in common. */
typedef struct {
    const TkPlugin *plugin;
    const TkLaunch *launch;
    const TkSessionOptions *options;
    TkInventory *inventory;
    TkPluginCode *code;
    GPtrArray *finished;   /* of TkTest, whose names may repeat */
    GPtrArray *unfinished; /* likewise, without runs */
    char *failure;         /* outside the tests, as of a file that cannot be loaded; or NULL */
    char *refusal;         /* why the plugin could not start in some process; or NULL */
} TkHarvest;

void tk_harvest_start(TkHarvest *harvest, const char *folder);
void tk_harvest_clear(TkHarvest *harvest);

typedef struct TkPluginLog TkPluginLog;

TkPluginLog *tk_plugin_log_new(TkHarvest *harvest);
/* A test that it has started becomes unfinished. */
void tk_plugin_log_close(TkPluginLog *log);
/* Without its line ending. */
void tk_plugin_log_read(TkPluginLog *log, const char *line);
