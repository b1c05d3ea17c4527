/* The functions that a plugin has described, and what the rows of its logs say of their sites. */
#pragma once

#include "backends/plugin/work.h"
#include "record/draft.h"

typedef struct TkPluginCode TkPluginCode;

/* It reads descriptions from the folder as it needs them. */
TkPluginCode *tk_plugin_code_new(const char *folder, TkInventory *inventory);
void tk_plugin_code_free(TkPluginCode *code);

void tk_plugin_code_name_type(TkPluginCode *code, guint64 id, const char *name);

/* Returns FALSE if a row is about code that nobody has described. The inventory gains the mutants
 * of each function that ran. */
gboolean tk_plugin_code_draft(TkPluginCode *code, const TkWork *work, TkDraft *draft);
/* A light profile has no values and no kinds. */
void tk_plugin_draft_finish(TkDraft *draft, TkInventory *inventory, gboolean is_light,
                            TkProfile *profile);
gboolean tk_plugin_code_is_comparison(TkPluginCode *code, guint64 key);
/* Adds the numbers of the sites of its blocks to a set. */
void tk_plugin_code_find_blocks(TkPluginCode *code, const TkWork *work, GHashTable *blocks);
/* Has the inventory gain the mutants of the function that holds a block. */
void tk_plugin_code_list_mutants(TkPluginCode *code, guint32 block);
