/* Enters new results in a suite, and in its store soon after. */
#pragma once

#include "suite/suite.h"

typedef struct TkLedger TkLedger;

/* Both must outlive it. The store is only opened once there is something to write. */
TkLedger *tk_ledger_new(TkSuite *suite, const char *store_path);
void tk_ledger_free(TkLedger *ledger);

void tk_ledger_put(TkLedger *ledger, TkTest *test, const TkMutant *mutant, TkMutantStatus status);
void tk_ledger_set_problem(TkLedger *ledger, TkTest *test, const char *problem);
/* Drops all its results. */
void tk_ledger_forget(TkLedger *ledger, TkTest *test);
void tk_ledger_mark_whole(TkLedger *ledger, TkTest *test);

gboolean tk_ledger_save(TkLedger *ledger, GError **error);
/* The same, if it has not saved for a second. */
gboolean tk_ledger_save_if_due(TkLedger *ledger, GError **error);
