/* Containment: how much of one test's behaviour another test lacks.
 * Directed on purpose: a small test inside a large one is redundant, not the reverse. */
#pragma once

#include "measure/elements.h"

typedef enum {
    /* Arcs, and the blocks that some test ran without any arc: functions of a single block, and
     * all blocks of a profile that has no arcs. For a test with neither, its calls and endpoints.
     */
    TK_FAMILY_ARCS,
    TK_FAMILY_COUNTS, /* (arc, k) for every k with count >= 2^k */
    TK_FAMILY_NEAR,
    TK_FAMILY_VALUES,
    TK_FAMILY_DEF_USE,
    TK_FAMILY_COUNT,
} TkContainmentFamily;

extern const char *const tk_containment_family_names[TK_FAMILY_COUNT];
extern const double tk_containment_default_weights[TK_FAMILY_COUNT];

enum {
    /* Elements' weights are whole numbers, so that ties are exact. A cost of 1 is this many. */
    TK_COST_UNIT = 20,
    TK_LARGEST_FAMILY_WEIGHT = 10,
};

/* `weights` has one for each family. An arc's element also stands for its first count, which always
 * comes with it. */
TkElements *tk_containment_elements(const TkSuite *suite, const double *weights);
void tk_containment_reweigh(TkElements *elements, const double *weights);

/* The site that an element tells of: for an arc or its count where it leads, if that has lines. */
guint32 tk_containment_site(const TkElements *elements, const TkSites *sites, guint32 element);

/* What one test has and another lacks. */
typedef struct {
    guint elements[TK_FAMILY_COUNT];
    double cost;
} TkExcess;

TkExcess tk_containment_excess(const TkElements *elements, guint test, guint keeper);
