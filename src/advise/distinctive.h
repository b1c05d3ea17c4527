/* The code that is most distinctive of some tests: most of them have it, and few others do. */
#pragma once

#include "measure/containment.h"

/* The square of Ochiai's measure, but for a constant. The 1 keeps a feature that one test has alone
 * from outweighing what several share. */
static inline double tk_distinctiveness(guint32 members, guint32 others) {
    return (double)members * members / (members + others + 1);
}

typedef struct {
    guint32 element;
    guint32 site;
    guint32 members; /* of the tests, those that have the element */
    guint32 others;
} TkClue;

typedef struct {
    const guint32 *posting_counts; /* for each element, of the others */
    gboolean counts_members;       /* too */
    guint fewest_members;          /* that must have a clue's element */
    guint most;
} TkClueRule;

/* TkClue rows, best first and each in another function. `elements` are containment's, and `members`
 * holds guint. */
GArray *tk_clues_find(const TkSuite *suite, const TkElements *elements, const GArray *members,
                      TkClueRule rule);
