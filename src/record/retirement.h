/* What becomes of the tests that a finished recording did not see. A deleted test must cover no
 * other. But a filter, an early exit or a forgotten option hides tests too, and those stay. */
#pragma once

#include "store/store.h"

/* `roll` is the store's tests. Adds names of theirs to `conclusion`, and returns how many tests
 * the recording leaves unconfirmed. */
guint tk_retirement_decide(const TkSuite *roll, const TkRecording *recording,
                           TkConclusion *conclusion);
