/* Which framework a command's program was linked with. */
#pragma once

#include "runners/frameworks/framework.h"

/* Sets `position` to that of the program among the command's words. NULL if there is none. */
const TkFramework *tk_framework_find(const TkLaunch *launch, guint *position);
