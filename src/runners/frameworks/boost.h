/* The tree of a Boost.Test program's suites and cases. */
#pragma once

#include "runners/frameworks/framework.h"

/* The cases (TkCase) of what --list_content=DOT prints. That ignores the user's filters, so these
 * are applied here: each is a value of --run_test. */
GPtrArray *tk_boost_read_tree(const char *text, const char *const *filters);
