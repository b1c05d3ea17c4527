/* What tests assert on their own paths, as far as their facts tell.
 *
 * An assertion is a call from test code that verifies a mock, or that goes to a library's
 * `assert…`, `expect…`, `andExpect` or AssertJ's `then`, with what is chained to it; a `fail` or
 * an `assert` statement in a method that ran; or an exception that the test expects. It is known
 * by its text, such as `assertEquals(3, getTotal())`. A value stands as the call or field that
 * gave it, and the application's methods have no arguments, so two that read alike may still
 * check different objects. One of which only values are left has its method and line too. */
#pragma once

#include "suite/test.h"

gboolean tk_assertions_are_known(const TkTest *test);
/* Their texts, in order and without repeats. With `other`, only those that it does not make. */
GPtrArray *tk_assertions_of(const TkTest *test, const TkTest *other);
