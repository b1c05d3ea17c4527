/* What a verdict on a suite cannot see, told on standard error. */
#pragma once

#include "suite/suite.h"

void tk_caveats_tell(const TkSuite *suite);
/* Only the count of the tests that are not judged. */
void tk_caveats_tell_ineligible(const TkSuite *suite);

/* Names the globs for tests to keep that match none. */
void tk_caveats_tell_idle_globs(const TkSuite *suite, GStrv of_settings, GStrv of_option);
