/* How soon an order finds known faults, and the plain orders to compare with. */
#pragma once

#include "advise/selection.h"
#include "suite/faults.h"

/* Orders are arrays of guint, the tests' numbers. */

/* The average percentage of faults detected, from 0 to 1, for an order of all tests. */
double tk_order_apfd(const GArray *order, const TkFaults *faults);
/* The faults that none of the tests reveals. */
guint tk_order_faults_lost(const GArray *tests, const TkFaults *faults);

GArray *tk_order_of_picks(const GArray *picks);
GArray *tk_order_at_random(guint test_count, GRand *random);
/* Each next test has the most blocks that no earlier one has. When none has any, all blocks count
 * as new again. Ties go by `ranks`. A suite without blocks goes by the next best that it has. */
GArray *tk_order_by_coverage(const TkSuite *suite, const guint *ranks);

/* The tests that fit in turn. `sizes` is NULL if all are 1. */
GArray *tk_order_within(const GArray *order, const double *sizes, double room);

/* How an order does within a budget; or the mean of several. */
typedef struct {
    double tests;
    double apfd; /* of the whole order */
    double lost;
} TkOrderScore;

enum {
    TK_RANDOM_ORDERS = 200
};

TkOrderScore tk_order_score(const TkOrderer *orderer, const GArray *order, TkBudget budget,
                            const TkFaults *faults);
/* The mean of TK_RANDOM_ORDERS orders, which are the same on each call. */
TkOrderScore tk_order_score_by_chance(const TkOrderer *orderer, TkBudget budget,
                                      const TkFaults *faults);
