/* The parts of loading that merging needs too. Both go within a transaction. */
#pragma once

#include "store/database.h"

/* Into empty `sites`. */
void tk_load_sites(TkStore *store, TkSites *sites, TkLoadFlags flags);
/* `row` holds a profile's test, kind and data. */
void tk_load_profile_row(TkStore *store, sqlite3_stmt *row, const TkSites *sites, TkLoadFlags flags,
                         TkTest *test);
