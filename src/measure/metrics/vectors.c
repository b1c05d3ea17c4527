#include "measure/metrics/vectors.h"

#include "util/memory.h"

/* Slot 0 is for the keys that no row has. */
typedef struct {
    guint32 *slot_of_key;
    GArray *keys_used;
    GArray *table;
    gsize width;
} Layout;

static void add_lane(Layout *layout, gsize lane, const guint32 *keys, const double *values,
                     gsize count) {
    for (gsize index = 0; index < count; index++) {
        if (!layout->slot_of_key[keys[index]])
            layout->slot_of_key[keys[index]] =
                g_array_append_val(layout->keys_used, keys[index])->len;
    }
    g_array_set_size(layout->table, (layout->keys_used->len + 1) * layout->width);
    for (gsize index = 0; index < count; index++)
        g_array_index(layout->table, double,
                      layout->slot_of_key[keys[index]] * layout->width + lane) = values[index];
}

TkVectorSums tk_vectors_sum(const TkVectors *vectors, TkLaneKernel kernel, TkTests rows,
                            TkTests others) {
    g_autofree guint32 *keys = g_new(guint32, vectors->longest + 1);
    g_autofree double *values = g_new(double, vectors->longest + 1);
    g_autofree gsize *lengths = g_new0(gsize, rows.count);
    g_autoptr(GArray) keys_used = g_array_new(FALSE, FALSE, sizeof(guint32));
    g_autoptr(GArray) table = g_array_new(FALSE, TRUE, sizeof(double));
    Layout layout = {tk_borrow_zeros(vectors->key_count), keys_used, table,
                     ((gsize)rows.count + TK_MOST_LANES - 1) / TK_MOST_LANES * TK_MOST_LANES};
    for (guint row = 0; row < rows.count; row++) {
        lengths[row] = vectors->read(vectors->data, rows.tests[row], keys, values);
        add_lane(&layout, row, keys, values, lengths[row]);
    }

    gsize pairs = (gsize)rows.count * others.count;
    TkVectorSums result = {g_new(double, pairs), g_new(guint32, pairs), g_new(guint32, pairs)};
    TkLanes lanes = {(const void *)table->data, layout.width, rows.count};
    g_autofree double *sums = g_new(double, layout.width);
    g_autofree double *absent = g_new(double, layout.width);
    for (guint position = 0; position < others.count; position++) {
        gsize length = vectors->read(vectors->data, others.tests[position], keys, values);
        for (gsize index = 0; index < length; index++)
            keys[index] = layout.slot_of_key[keys[index]];
        kernel(lanes, (TkSlotted){keys, values, length}, sums, absent);
        for (gsize row = 0; row < rows.count; row++) {
            gsize pair = row * others.count + position;
            result.sums[pair] = sums[row];
            result.in_either[pair] = (guint32)lengths[row] + (guint32)absent[row];
            result.only_own[pair] = result.in_either[pair] - (guint32)length;
        }
    }
    for (guint index = 0; index < keys_used->len; index++)
        layout.slot_of_key[g_array_index(keys_used, guint32, index)] = 0;
    return result;
}

void tk_vector_sums_clear(TkVectorSums *sums) {
    g_free(sums->sums);
    g_free(sums->only_own);
    g_free(sums->in_either);
}
