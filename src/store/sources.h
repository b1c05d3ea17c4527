/* What the store knows of the source code: functions, the lines that have code, and the text. */
#pragma once

#include "store/database.h"

/* Returns its id. Each function and file is written once for each writer. */
gint64 tk_save_function(TkStore *store, const TkSites *sites, const TkFunction *function);
/* See TK_LOAD_SOURCES. The sites must have been loaded. */
void tk_load_sources(TkStore *store, TkSites *sites);
/* The text of the test code that has no sites, and has not been saved yet. */
void tk_save_test_code(TkStore *store, const TkSites *sites);
