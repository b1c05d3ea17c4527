/* What to do about a command that no runner knows, and that is not for C or C++. */
#pragma once

#include "util/launch.h"

/* NULL if nothing says that its tests are in another language. The caller frees it. */
char *tk_advice_for_language(const TkLaunch *launch);
