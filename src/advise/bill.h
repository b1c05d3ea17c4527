/* What tests take from a budget. A runner may be unable to run one without others, as with the
 * cases of one method or the tests of one program. The first of them then pays for all. */
#pragma once

#include "suite/suite.h"

typedef struct {
    /* As TkRunner.unit_of; or NULL. */
    char *(*unit_of)(const TkTest *test);
    gboolean has_starts; /* each command's start takes its time too */
} TkBilling;

typedef struct TkBill TkBill;

/* `seconds` has each test's time, or is NULL for a number of tests. A skipped test is free. */
TkBill *tk_bill_new(const TkSuite *suite, const double *seconds, TkBilling billing);
void tk_bill_free(TkBill *bill);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TkBill, tk_bill_free)

/* What a test and those that come with it take, without any start. */
double tk_bill_size(const TkBill *bill, guint test);
/* What it adds to those that are paid for. */
double tk_bill_price(const TkBill *bill, guint test);
/* Returns its price. */
double tk_bill_pay(TkBill *bill, guint test);
/* Forgets all payments. */
void tk_bill_restart(TkBill *bill);
