#include "advise/nearest.h"

#include <string.h>

enum {
    LIST_LENGTH = 32
};

/* Nearest first. Unless it is complete, every keeper that it omits is further than all in it. */
typedef struct {
    TkNeighbour neighbours[LIST_LENGTH];
    guint length;
    gboolean is_complete;
} List;

struct TkNearest {
    const TkOverlap *overlap;
    guint test_count;
    const guint *ranks;
    const gboolean *is_keeper;
    List *lists;
};

gboolean tk_is_nearer(const TkOverlap *overlap, const guint *ranks, TkNeighbour first,
                      TkNeighbour second) {
    if (first.cost != second.cost)
        return first.cost < second.cost;
    guint32 first_total = tk_overlap_total(overlap, first.test);
    guint32 second_total = tk_overlap_total(overlap, second.test);
    if (first_total != second_total)
        return first_total < second_total;
    return ranks[first.test] < ranks[second.test];
}

static void offer(const TkNearest *nearest, List *list, TkNeighbour neighbour) {
    if (list->length == LIST_LENGTH) {
        list->is_complete = FALSE;
        if (!tk_is_nearer(nearest->overlap, nearest->ranks, neighbour,
                          list->neighbours[LIST_LENGTH - 1]))
            return;
        list->length--;
    }
    guint position = list->length++;
    for (; position > 0 && tk_is_nearer(nearest->overlap, nearest->ranks, neighbour,
                                        list->neighbours[position - 1]);
         position--)
        list->neighbours[position] = list->neighbours[position - 1];
    list->neighbours[position] = neighbour;
}

static void fill(TkNearest *nearest, guint test) {
    g_autofree guint32 *shared = g_new(guint32, nearest->test_count);
    tk_overlap_row(nearest->overlap, test, shared);
    guint32 total = tk_overlap_total(nearest->overlap, test);
    List *list = &nearest->lists[test];
    list->length = 0;
    list->is_complete = TRUE;
    for (guint other = 0; other < nearest->test_count; other++) {
        if (other != test && nearest->is_keeper[other])
            offer(nearest, list, (TkNeighbour){other, total - shared[other]});
    }
}

TkNearest *tk_nearest_new(const TkOverlap *overlap, guint test_count, const guint *ranks,
                          const gboolean *is_keeper) {
    TkNearest *nearest = g_new(TkNearest, 1);
    *nearest = (TkNearest){overlap, test_count, ranks, is_keeper, g_new0(List, test_count)};
#pragma omp parallel for schedule(dynamic, 16)
    for (guint test = 0; test < test_count; test++) {
        if (is_keeper[test])
            fill(nearest, test);
    }
    return nearest;
}

void tk_nearest_free(TkNearest *nearest) {
    g_free(nearest->lists);
    g_free(nearest);
}

const TkNeighbour *tk_nearest_two(TkNearest *nearest, guint test) {
    List *list = &nearest->lists[test];
    TkNeighbour *neighbours = list->neighbours;
    for (guint position = 0; position < MIN(list->length, 2);) {
        if (nearest->is_keeper[neighbours[position].test])
            position++;
        else
            memmove(&neighbours[position], &neighbours[position + 1],
                    (--list->length - position) * sizeof *neighbours);
    }
    if (list->length < 2 && !list->is_complete)
        fill(nearest, test);
    for (guint position = list->length; position < 2; position++)
        neighbours[position] = (TkNeighbour){TK_NO_TEST, 0};
    return neighbours;
}
