#include "suite/features.h"

#include <string.h>

static const char *const kind_names[TK_KIND_COUNT] = {"block",   "arc",     "near",     "value",
                                                      "def-use", "kind",    "borrowed", "test-code",
                                                      "call",    "endpoint"};

const char *tk_kind_name(TkKind kind) {
    return kind_names[kind];
}

gboolean tk_kind_from_name(const char *name, TkKind *kind) {
    for (*kind = 0; *kind < TK_KIND_CALL; (*kind)++) {
        if (g_str_equal(name, kind_names[*kind]))
            return TRUE;
    }
    return FALSE;
}

GArray *tk_items_new(void) {
    return g_array_new(FALSE, FALSE, sizeof(TkItem));
}

void tk_items_add(GArray *items, TkFeature feature, guint64 count) {
    TkItem item = {feature, count};
    g_array_append_val(items, item);
}

void tk_items_add_set(GArray *items, const TkFeatureSet *set) {
    for (gsize index = 0; index < tk_feature_set_size(set); index++)
        tk_items_add(items, set->features[index], tk_feature_set_count_at(set, index));
}

/* One pass of a radix sort: by the byte at `shift`, keeping the order of equals. */
static void distribute(const TkItem *from, TkItem *to, guint count, guint shift) {
    guint starts[G_MAXUINT8 + 2] = {0};
    for (guint index = 0; index < count; index++)
        starts[(guint8)(from[index].feature >> shift) + 1]++;
    for (guint byte = 1; byte <= G_MAXUINT8; byte++)
        starts[byte] += starts[byte - 1];
    for (guint index = 0; index < count; index++)
        to[starts[(guint8)(from[index].feature >> shift)]++] = from[index];
}

/* An import spends more time here than anywhere else if items are compared. */
static void sort_items(GArray *items) {
    TkItem *from = &g_array_index(items, TkItem, 0);
    gboolean is_sorted = TRUE;
    TkFeature varying_bits = 0;
    for (guint index = 1; index < items->len; index++) {
        is_sorted &= from[index - 1].feature <= from[index].feature;
        varying_bits |= from[index].feature ^ from[0].feature;
    }
    if (is_sorted)
        return;
    g_autofree TkItem *spare = g_new0(TkItem, items->len);
    TkItem *to = spare;
    for (guint shift = 0; shift < 64; shift += 8) {
        if (!(guint8)(varying_bits >> shift))
            continue;
        distribute(from, to, items->len, shift);
        TkItem *sorted = to;
        to = from;
        from = sorted;
    }
    if (from == spare)
        memcpy(to, from, items->len * sizeof *from);
}

void tk_feature_set_put_counts(TkFeatureSet *set, const guint64 *counts) {
    guint64 bits = 0;
    for (gsize index = 0; index < set->size; index++)
        bits |= counts[index];
    if (bits <= 1)
        return;
    set->count_size = bits <= G_MAXUINT8    ? sizeof(guint8)
                      : bits <= G_MAXUINT16 ? sizeof(guint16)
                                            : sizeof(guint64);
    set->counts = g_malloc_n(set->size, set->count_size);
    for (gsize index = 0; index < set->size; index++) {
        if (bits <= G_MAXUINT8)
            ((guint8 *)set->counts)[index] = (guint8)counts[index];
        else if (bits <= G_MAXUINT16)
            ((guint16 *)set->counts)[index] = (guint16)counts[index];
        else
            ((guint64 *)set->counts)[index] = counts[index];
    }
}

TkFeatureSet *tk_feature_set_new(GArray *items) {
    TkFeatureSet *set = g_new0(TkFeatureSet, 1);
    if (items->len == 0)
        return set;
    sort_items(items);
    set->features = g_new(TkFeature, items->len);
    g_autofree guint64 *counts = g_new0(guint64, items->len);
    for (guint index = 0; index < items->len; index++) {
        TkItem item = g_array_index(items, TkItem, index);
        if (set->size > 0 && set->features[set->size - 1] == item.feature) {
            set->size--;
            item.count += MIN(counts[set->size], G_MAXUINT64 - item.count);
        }
        set->features[set->size] = item.feature;
        counts[set->size++] = item.count;
    }
    tk_feature_set_put_counts(set, counts);
    return set;
}

TkFeatureSet *tk_feature_set_renumber(const TkFeatureSet *set, TkKind kind,
                                      TkRenumberFunction renumber, gpointer data) {
    g_autoptr(GArray) items = tk_items_new();
    g_array_set_size(items, set->size);
    for (gsize index = 0; index < set->size; index++) {
        guint32 site = renumber(tk_feature_site(set->features[index]), data);
        guint32 detail = tk_feature_detail(set->features[index]);
        if (tk_kind_joins_sites(kind))
            detail = renumber(detail, data);
        g_array_index(items, TkItem, index) =
            (TkItem){tk_feature(site, detail), tk_feature_set_count_at(set, index)};
    }
    return tk_feature_set_new(items);
}

void tk_feature_set_free(TkFeatureSet *set) {
    if (!set)
        return;
    g_free(set->features);
    g_free(set->counts);
    g_free(set);
}

guint64 tk_feature_set_count(const TkFeatureSet *set, TkFeature feature) {
    gsize low = 0;
    gsize high = tk_feature_set_size(set);
    while (low < high) {
        gsize middle = low + (high - low) / 2;
        if (set->features[middle] == feature)
            return tk_feature_set_count_at(set, middle);
        if (set->features[middle] < feature)
            low = middle + 1;
        else
            high = middle;
    }
    return 0;
}

gsize tk_feature_set_first_outside(const TkFeatureSet *set, const TkFeatureSet *other) {
    gsize index = 0;
    for (gsize position = 0; index < tk_feature_set_size(set); index++) {
        while (position < tk_feature_set_size(other) &&
               other->features[position] < set->features[index])
            position++;
        if (position == tk_feature_set_size(other) ||
            other->features[position] != set->features[index])
            break;
    }
    return index;
}

gboolean tk_feature_sets_equal(const TkFeatureSet *first, const TkFeatureSet *second) {
    if (tk_feature_set_size(first) != tk_feature_set_size(second))
        return FALSE;
    for (gsize index = 0; index < tk_feature_set_size(first); index++) {
        if (first->features[index] != second->features[index] ||
            tk_feature_set_count_at(first, index) != tk_feature_set_count_at(second, index))
            return FALSE;
    }
    return TRUE;
}
