/* The tests that one shard of `verify` judges.
 *
 * A verdict depends on which of the test's possible keepers have gone before it. So beside its own
 * tests a shard judges those, and so on. Each shard then comes to the same verdicts as one run, and
 * the results of all together are all that one run needs. */
#pragma once

#include "verify/supersets.h"

typedef struct {
    guint number; /* from 1 */
    guint count;  /* 0 if the work is not split */
} TkShard;

typedef struct TkShare TkShare;

/* It depends on the profiles alone, and not on any result. `supersets` must outlive it. */
TkShare *tk_share_new(const TkSupersets *supersets, guint test_count, double threshold,
                      TkShard shard);
void tk_share_free(TkShare *share);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TkShare, tk_share_free)

gboolean tk_share_has(const TkShare *share, guint test);
/* For a test that a verdict in the share depends on. */
void tk_share_add(TkShare *share, guint test);
/* It rises whenever the share grows. */
guint tk_share_news(const TkShare *share);
