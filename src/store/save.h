/* Writes tests into the store. */
#pragma once

#include "store/database.h"

/* Within a write transaction. Returns the test's id. */
gint64 tk_save_test(TkStore *store, const TkSites *sites, const TkTest *test);
