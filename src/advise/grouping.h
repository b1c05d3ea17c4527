/* Hyperion's grouping: which tests to run, and which to leave for a similar one. */
#pragma once

#include <glib.h>

typedef struct TkGrouping TkGrouping;

TkGrouping *tk_grouping_new(guint test_count);
void tk_grouping_free(TkGrouping *grouping);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TkGrouping, tk_grouping_free)

/* At most one of the two will be included. */
void tk_grouping_add_rivals(TkGrouping *grouping, guint first, guint second);

/* It is included first, whatever its rivals. */
void tk_grouping_pin(TkGrouping *grouping, guint test);

/* Takes the tests in an order that `seed` decides, and includes each unless a rival is included,
 * until `most` are. The caller frees the result, which says for each test whether it is. */
gboolean *tk_grouping_choose(const TkGrouping *grouping, guint32 seed, guint most);
