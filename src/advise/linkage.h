/* Agglomerative clustering with complete linkage, in O(N^2) time. */
#pragma once

#include <glib.h>

/* Joins the clusters that hold two points. */
typedef struct {
    guint first;
    guint second;
    float height;
} TkMerge;

/* Where the distance between two different points lies in a matrix of N (N - 1) / 2. */
static inline gsize tk_pair_index(guint first, guint second) {
    gsize larger = MAX(first, second);
    return larger * (larger - 1) / 2 + MIN(first, second);
}

/* The N - 1 merges (TkMerge), lowest first. Overwrites `distances`. */
GArray *tk_linkage(float *distances, guint point_count);

/* Each point's cluster after the first `merge_count` merges, named by its lowest point. */
guint *tk_linkage_cut(const GArray *merges, guint point_count, guint merge_count);
