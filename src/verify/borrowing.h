/* A test that runs alone fills the caches that others filled for it when it was recorded. It has to
 * be run on the mutants of that code too, so its profile borrows their blocks. The store only has
 * them among the test's results, at first as untried. */
#pragma once

#include "verify/ledger.h"

/* `mutants` has TkMutant rows. Returns whether any was new to the test. */
gboolean tk_borrow(TkLedger *ledger, TkTest *test, const GPtrArray *mutants);
/* From the stored results. Those of a test whose borrowed code has changed are forgotten. */
void tk_borrow_again(TkLedger *ledger, TkSuite *suite);
