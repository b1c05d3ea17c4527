/* The best tests for a budget, and few tests that keep every arc. */
#pragma once

#include "advise/order.h"

typedef enum {
    TK_BUDGET_PERCENT, /* of the suite's tests that are not skipped, rounded down */
    TK_BUDGET_TESTS,
    TK_BUDGET_SECONDS,
} TkBudgetUnit;

typedef struct {
    TkBudgetUnit unit;
    double amount;
    TkBilling billing;
} TkBudget;

/* In tests, or in seconds. */
double tk_budget_size(TkBudget budget, const TkSuite *suite);

/* These give TkPick rows, best first, of the relevant tests. */

/* Fails if the budget cannot hold the tests that are always run, or holds no test at all. */
GArray *tk_select(TkOrderer *orderer, TkBudget budget, GError **error);
GArray *tk_select_adequate(TkOrderer *orderer);
