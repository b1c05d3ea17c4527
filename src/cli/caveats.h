/* What a verdict on a suite cannot see, told on standard error. */
#pragma once

#include "suite/suite.h"

void tk_caveats_tell(const TkSuite *suite);

/* Says so, if some of `flags` (TkFlag) may be one test that was recorded in two ways. */
void tk_caveats_tell_other_suites(const TkSuite *suite, const GArray *flags);
/* For the flags of a threshold above 0. */
void tk_caveats_tell_large_share(const TkSuite *suite, const GArray *flags);
/* Names the globs for tests to keep that match none. */
void tk_caveats_tell_idle_globs(const TkSuite *suite, GStrv of_settings, GStrv of_option);
