/* How alike the tests are by one measure, laid out for drawing: a heat map in cluster order, its
 * dendrogram and its box plots.
 *
 * A row is a centre, as wide as its cluster. A cell is the score of two centres, so that it always
 * tells of a real pair. On the diagonal it is the mean score of a centre with the rest of its
 * cluster. */
#pragma once

#include "advise/centres.h"
#include "advise/linkage.h"
#include "measure/distance.h"
#include "measure/facts/similarity.h"

enum {
    TK_MOST_ROWS = 5000,
    /* Scores are hundredths. Rounding never gives either end, which are kept for exactly 0 and 1.
     */
    TK_FULL_SCORE = 100,
    TK_BOX_MARKS = 5,
};

/* A merge in the dendrogram. Places count rows, so the first leaf is at 0.5. */
typedef struct {
    double places[2];
    double feet[2]; /* the heights of the two clusters */
    double height;
} TkJoint;

/* Of a row's scores with all other tests; by a criterion, with those for which it holds. */
typedef struct {
    guint count;
    guint8 marks[TK_BOX_MARKS]; /* the least, the quartiles and the most */
} TkBox;

typedef struct {
    const TkCentres *centres;
    gboolean is_symmetric;
    gboolean is_of_criterion; /* so a score of 0 means that it does not hold */
    guint size;
    guint *order;   /* for each row, its centre */
    guint *starts;  /* for each row and one more, the number of tests before it */
    guint8 *cells;  /* row by row */
    guint8 least;   /* where the scale of colours starts */
    GArray *joints; /* of TkJoint */
    TkBox *boxes;   /* for each row */
} TkMap;

/* The distances that a map is made of. Those of several metrics can be added up. */
typedef struct {
    const TkCentres *centres;
    double *between; /* the centres, by tk_pair_index() */
    double *within;  /* for each centre, its mean distance from the rest of its cluster */
} TkSpread;

/* `centres` must outlive all that is made from it. Without a `distance`, all are 0. */
TkSpread tk_spread_measure(const TkDistance *distance, const TkCentres *centres);
void tk_spread_add(TkSpread *sum, const TkSpread *part, double weight);
void tk_spread_clear(TkSpread *spread);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TkSpread, tk_spread_clear)

/* A score is 1 less the distance. Overwrites the spread. */
TkMap *tk_map_of_spread(TkSpread *spread, TkLinkage linkage);
/* A score is the least over two tests' paths. */
TkMap *tk_map_of_criterion(const TkSequences *sequences, const TkCriterion *criterion,
                           const TkCentres *centres, TkLinkage linkage, GError **error);
void tk_map_free(TkMap *map);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TkMap, tk_map_free)

static inline guint8 tk_map_cell(const TkMap *map, guint row, guint column) {
    return map->cells[(gsize)row * map->size + column];
}
