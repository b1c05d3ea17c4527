/* Containment: how much of one test's behaviour another test lacks.
 * Directed on purpose: a small test inside a large one is redundant, not the reverse. */
#pragma once

#include "measure/elements.h"

typedef enum {
    /* Arcs, and the blocks that some test ran without any arc: functions of a single block, and
     * all blocks of a profile that has no arcs. */
    TK_FAMILY_ARCS,
    TK_FAMILY_COUNTS, /* (arc, k) for every k with count >= 2^k */
    TK_FAMILY_NEAR,
    TK_FAMILY_VALUES,
    TK_FAMILY_DEF_USE,
    TK_FAMILY_COUNT,
} TkContainmentFamily;

/* Weights are whole numbers, so that ties are exact. A cost of 1 is this many of them. */
enum {
    TK_COST_UNIT = 4
};

TkElements *tk_containment_elements(const TkSuite *suite);

/* What one test has and another lacks. */
typedef struct {
    guint elements[TK_FAMILY_COUNT];
    double cost;
} TkExcess;

TkExcess tk_containment_excess(const TkElements *elements, guint test, guint keeper);
