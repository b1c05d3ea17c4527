/* Agglomerative clustering. It takes O(N^2) time, but for contrived distances. */
#pragma once

#include <glib.h>

/* The distance between two clusters is the largest, the mean or the least between their points. */
typedef enum {
    TK_LINKAGE_COMPLETE,
    TK_LINKAGE_AVERAGE,
    TK_LINKAGE_SINGLE,
} TkLinkage;

gboolean tk_linkage_from_name(const char *name, TkLinkage *linkage);

/* Joins two clusters, each named by its lowest point; `first` is the lower. */
typedef struct {
    guint first;
    guint second;
    double height;
} TkMerge;

/* Where the distance between two different points lies in a matrix of N (N - 1) / 2. */
static inline gsize tk_pair_index(guint first, guint second) {
    gsize larger = MAX(first, second);
    return larger * (larger - 1) / 2 + MIN(first, second);
}

/* The N - 1 merges (TkMerge), lowest first. Overwrites `distances`. `sizes` says how many tests
 * each point stands for; NULL for one. */
GArray *tk_linkage(double *distances, guint point_count, const guint *sizes, TkLinkage linkage);

/* Each point's cluster after the first `merge_count` merges, named by its lowest point. */
guint *tk_linkage_cut(const GArray *merges, guint point_count, guint merge_count);
