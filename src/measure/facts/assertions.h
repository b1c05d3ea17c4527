/* What tests assert on their own paths, as far as their facts tell. */
#pragma once

#include "suite/test.h"

gboolean tk_assertions_are_known(const TkTest *test);
/* Their texts, in order and without repeats. With `other`, only those that it does not make. */
GPtrArray *tk_assertions_of(const TkTest *test, const TkTest *other);
