#include "util/buckets.h"

struct TkBuckets {
    guint *starts; /* for each label and one more */
    guint *positions;
};

TkBuckets *tk_buckets_new(const guint *labels, guint count) {
    TkBuckets *buckets = g_new(TkBuckets, 1);
    *buckets = (TkBuckets){g_new0(guint, count + 1), g_new(guint, count + 1)};
    for (guint position = 0; position < count; position++)
        buckets->starts[labels[position]]++;
    for (guint label = 0; label < count; label++)
        buckets->starts[label + 1] += buckets->starts[label];
    for (guint position = count; position-- > 0;)
        buckets->positions[--buckets->starts[labels[position]]] = position;
    return buckets;
}

void tk_buckets_free(TkBuckets *buckets) {
    g_free(buckets->starts);
    g_free(buckets->positions);
    g_free(buckets);
}

guint *tk_buckets_get(const TkBuckets *buckets, guint label, guint *count) {
    *count = buckets->starts[label + 1] - buckets->starts[label];
    return buckets->positions + buckets->starts[label];
}
