/* The positions of an array of labels, sorted by label. */
#pragma once

#include <glib.h>

typedef struct TkBuckets TkBuckets;

/* Every label is less than `count`. */
TkBuckets *tk_buckets_new(const guint *labels, guint count);
void tk_buckets_free(TkBuckets *buckets);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TkBuckets, tk_buckets_free)

/* The positions that have a label, ascending. The caller may overwrite them. */
guint *tk_buckets_get(const TkBuckets *buckets, guint label, guint *count);
