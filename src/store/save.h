/* Writes tests into the store. */
#pragma once

#include "store/database.h"

/* Within a write transaction. Returns the test's id. */
gint64 tk_save_test(TkStore *store, const TkSites *sites, const TkTest *test);
/* The sites that have run outside tests since the last call. */
void tk_save_outside(TkStore *store, const TkSites *sites, gint64 recording);
