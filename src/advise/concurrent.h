/* Sets of tests that go through the same code, to run at once in search of races.
 *
 * Each set starts from the best test left, and takes those most like it: by a Jaccard similarity
 * of at least 0.25 on their blocks, apart from those that every test runs. */
#pragma once

#include "advise/order.h"

/* For each set, a GArray of 2 to `most` tests (guint). No test is in two. `picks` is the order of
 * the suite, in which sets are begun. */
GPtrArray *tk_concurrent_groups(const TkSuite *suite, const GArray *picks, guint most);
