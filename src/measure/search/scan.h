/* Passes some tests by every panel of an index. It skips a panel whose members together lack too
 * much of a test, and gives up on one as soon as each of them does. Where like members lie
 * together, that leaves few panels but their own. */
#pragma once

#include "measure/search/index.h"

typedef struct {
    /* Gets what test `row` shares with `count` members from `first` on, and returns its limit from
     * now on, which may be lower. */
    guint32 (*visit)(guint row, guint first, guint count, const guint32 *shared, gpointer data);
    /* Whether a panel can matter, if each of its members lacks at least so much of the test. Where
     * thousands are equally near, this is what saves looking at them all. */
    gboolean (*wants)(guint row, guint panel, guint32 least_lack, gpointer data);
    gpointer data;
} TkScanVisitor;

/* Visits at least the members of wanted panels that lack at most limits[row] of a test. Those
 * around `start` come first, so that they can lower it early. For at most TK_TILE_ROWS. Safe on
 * several threads. */
void tk_scan(const TkIndex *index, TkTests rows, const guint32 *limits, guint start,
             TkScanVisitor visitor);

/* About how many nanoseconds that takes for one test. */
double tk_scan_time(const TkIndex *index, guint test);
