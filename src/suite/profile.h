/* What one test did. */
#pragma once

#include "suite/features.h"

typedef struct {
    TkFeatureSet *sets[TK_KIND_COUNT]; /* NULL for a kind that was not recorded */
    GPtrArray *slices;                 /* of TkFeatureSet: the blocks of each time slice, or NULL */
} TkProfile;

void tk_profile_clear(TkProfile *profile);
void tk_profile_add_slice(TkProfile *profile, TkFeatureSet *blocks);

/* Whether it has blocks or arcs. Where it does not, its calls and endpoints stand in for them. */
gboolean tk_profile_has_code(const TkProfile *profile);
/* Empty: no sign that any code ran. */
gboolean tk_profile_is_empty(const TkProfile *profile);
gboolean tk_profile_has_compared_values(const TkProfile *profile);
/* Those, or kinds of value. */
gboolean tk_profile_has_values(const TkProfile *profile);

/* Keeps what all runs of one test agree on, in `runs[0]`: the features that each has, at their
 * smallest count. A comparison whose values differ loses all of them, since those that random
 * values share are shared by chance. Kinds of value and borrowed blocks stay as they are in the
 * first run. Returns whether anything else differed. */
gboolean tk_profile_keep_steady(TkProfile **runs, guint run_count);
