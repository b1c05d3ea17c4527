/* The options that choose metrics and a linkage. */
#pragma once

#include "advise/linkage.h"
#include "measure/distance.h"
#include "store/store.h"

#define TK_LOAD_FOR_METRICS (TK_LOAD_VALUES | TK_LOAD_SLICES)

/* `specifications` receives the values of --metric. */
GOptionEntry tk_metric_option(GStrv *specifications);
/* The metrics that NAME[=WEIGHT] strings ask for, or else the default ones. Tells which were left
 * out for lack of data; it is an error if none with any weight remains. */
TkDistance *tk_metric_option_distance(const TkSuite *suite, GStrv specifications, GError **error);

GOptionEntry tk_linkage_option(char **name);
/* `name` may be NULL. */
gboolean tk_linkage_option_read(const char *name, TkLinkage *linkage, GError **error);
