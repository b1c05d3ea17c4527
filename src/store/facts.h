/* A test's facts in the store: a blob for its calls, one for its exceptions and one for its
 * imported endpoints. */
#pragma once

#include "store/database.h"

/* Replaces only the kinds that `facts` has, but calls take the old exceptions with them. */
void tk_save_facts(TkStore *store, gint64 test_id, const TkFacts *facts);
/* FALSE if the blob is damaged. */
gboolean tk_load_facts(TkFacts *facts, const char *kind, const void *data, gsize size);
