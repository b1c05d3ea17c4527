/* People share stores, so what may be a secret stays out of them. */
#pragma once

#include <glib.h>

/* For NAME=VALUE: whether the name is that of a secret, or the value is a URL with a password, or
 * comes from a variable of the environment. */
gboolean tk_setting_may_be_secret(const char *setting);
