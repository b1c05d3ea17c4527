/* ctest's ENVIRONMENT and ENVIRONMENT_MODIFICATION properties. */
#pragma once

#include <glib.h>

/* What the two change, in the form of TkLaunch.environment. Either may be NULL. */
GStrv tk_ctest_environment(GStrv settings, GStrv modifications, GError **error);
