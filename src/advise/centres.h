/* A given number of clusters for a suite of any size, each known by the test at its centre.
 *
 * Each new centre is the test furthest from all earlier ones. No choice of as many centres has less
 * than half the radius, and an odd test gets a cluster of its own before a family is split. */
#pragma once

#include "measure/search/overlap.h"

typedef struct {
    GArray *tests;      /* of guint, ascending: the centres */
    GPtrArray *members; /* for each centre, a GArray of guint: the other tests of its cluster */
    double radius;      /* the largest weighted Jaccard distance of a test from its centre */
    guint *centre_of;   /* for each test: a position in `tests` */
} TkCentres;

/* With room for all, each test is a centre. Otherwise no two centres have equal elements. */
TkCentres *tk_centres_find(const TkElements *elements, guint most);
void tk_centres_free(TkCentres *centres);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TkCentres, tk_centres_free)

static inline guint tk_centres_test(const TkCentres *centres, guint centre) {
    return g_array_index(centres->tests, guint, centre);
}

static inline const GArray *tk_centres_members(const TkCentres *centres, guint centre) {
    return centres->members->pdata[centre];
}

static inline guint tk_centres_size(const TkCentres *centres, guint centre) {
    return 1 + tk_centres_members(centres, centre)->len;
}
