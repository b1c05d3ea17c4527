/* The kinds of value that plugins report. They are too many to number, so each kind that a probe
 * meets is a site of its own, whose label says what it is. */
#pragma once

#include "suite/sites.h"

/* Such as "an empty list as `items`". The caller frees it. */
char *tk_plugin_kind_label(const char *type, guint shape, const char *role);
const char *tk_plugin_describe_kind(const TkSite *site, guint32 detail);
