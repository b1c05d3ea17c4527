/* The part of loading that merging needs too. It goes within a transaction. */
#pragma once

#include "store/database.h"

/* Into empty `sites`. */
void tk_load_sites(TkStore *store, TkSites *sites, TkLoadFlags flags);

#define TK_DEFINITION_COLUMNS                                                                      \
    "file, first_line, last_line, text_hash, function, source_hash, fixtures, case_count, "        \
    "case_number"
TkDefinition tk_column_definition(sqlite3_stmt *row, int first);
