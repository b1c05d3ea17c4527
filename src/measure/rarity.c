#include "measure/rarity.h"

static void sink(TkRarest *rarest, guint position) {
    guint64 *heap = rarest->heap;
    guint64 key = heap[position];
    for (guint child = 2 * position + 1; child < rarest->left; child = 2 * position + 1) {
        child += heap[child + 1] < heap[child];
        if (key < heap[child])
            break;
        heap[position] = heap[child];
        position = child;
    }
    heap[position] = key;
}

/* The heap ends in a key above all others. */
TkRarest tk_rarest_start(const TkIndex *index, TkHolding row) {
    TkRarest rarest = {g_new0(guint64, row.count + 1), 0, {g_new(guint32, row.count + 1)}};
    for (guint place = 0; place < row.count; place++) {
        guint32 element = row.elements[place];
        rarest.heap[rarest.left] = (guint64)index->counts[element] << 32 | element;
        rarest.left += index->shrunk->weights[element] > 0;
    }
    rarest.heap[rarest.left] = G_MAXUINT64;
    for (guint position = rarest.left / 2; position-- > 0;)
        sink(&rarest, position);
    return rarest;
}

void tk_rarest_clear(TkRarest *rarest) {
    g_free(rarest->heap);
    g_free(rarest->taken.elements);
}

guint32 tk_rarest_take(TkRarest *rarest) {
    guint32 element = (guint32)rarest->heap[0];
    rarest->heap[0] = rarest->heap[--rarest->left];
    rarest->heap[rarest->left] = G_MAXUINT64;
    sink(rarest, 0);
    return rarest->taken.elements[rarest->taken.count++] = element;
}
