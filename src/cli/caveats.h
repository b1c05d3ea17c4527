/* What a verdict on a suite cannot see, told on standard error. */
#pragma once

#include "suite/suite.h"

void tk_caveats_tell(const TkSuite *suite);
