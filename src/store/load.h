/* The part of loading that merging needs too. It goes within a transaction. */
#pragma once

#include "store/database.h"

/* Into empty `sites`. */
void tk_load_sites(TkStore *store, TkSites *sites, TkLoadFlags flags);
