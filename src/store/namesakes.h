/* Two suites may each have a test of one name. But one suite may also be recorded in two ways, or
 * have moved. These tell the two cases apart, and go within a transaction. */
#pragma once

#include "store/database.h"

/* NULL unless the test is in use, and of a suite. The caller frees it. */
char *tk_store_suite_of(TkStore *store, const char *name);

/* The name that a test of a recording has in the store, which the caller frees. */
char *tk_store_name_for(TkStore *store, const TkRecording *recording, const TkSites *sites,
                        const TkTest *test);
/* The same for a test of another store. */
char *tk_store_name_for_copy(TkStore *store, TkStore *source, const char *name);
