/* Sets of tests that go through the same code, to run at once in search of races. */
#pragma once

#include "advise/order.h"

/* For each set, a GArray of 2 to `most` tests (guint). No test is in two. `picks` is the order of
 * the suite, in which sets are begun. */
GPtrArray *tk_concurrent_groups(const TkSuite *suite, const GArray *picks, guint most);
