/* What becomes of the tests that a finished recording did not see. A deleted test must cover no
 * other. But a filter, an early exit or a forgotten option hides tests too, and those stay.
 *
 * - Its runner no longer lists it, or its function is no longer in its file or its program:
 *   Retired, even if it was recorded by another spelling of the command.
 * - It is a case of a function whose other cases appeared: Retired, unless a variable such as
 *   `PYTEST_ADDOPTS` or `GTEST_FILTER` holds a filter.
 * - It is still there, as after a filter, an early exit, a failed command or a forgotten
 *   `--test-function`: Unconfirmed.
 * - It is of another suite that has lost tests to this one, and may be gone: Unconfirmed. */
#pragma once

#include "store/store.h"

/* `roll` is the store's tests. Adds names of theirs to `conclusion`, and returns how many tests
 * the recording leaves unconfirmed. */
guint tk_retirement_decide(const TkSuite *roll, const TkRecording *recording,
                           TkConclusion *conclusion);
