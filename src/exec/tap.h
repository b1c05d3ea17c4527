/* The Test Anything Protocol: a program prints "ok" or "not ok" for each of its checks. */
#pragma once

#include "suite/test.h"

/* The outcome of them all together. For a failure it sets `cause`, which the caller frees. */
TkOutcome tk_tap_judge(const char *output, char **cause);
