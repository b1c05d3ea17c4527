/* The part of `evaluate` that scores orders and selections. */
#pragma once

#include "cli/options.h"

/* `budgets` is NULL for the usual ones. */
gboolean tk_evaluate_orders(const TkOptions *options, const TkSuite *suite, const TkFaults *faults,
                            GStrv budgets, GError **error);
