/* A heap of scores that may be out of date. They can only be too high, so the top is the best as
 * soon as its own is right. */
#include "advise/queue.h"

typedef struct {
    double score;
    guint rank;
    guint test;
} Entry;

struct TkQueue {
    const guint64 *gains;
    const double *costs;
    const guint *ranks;
    GArray *heap;
};

TkQueue *tk_queue_new(const guint64 *gains, const double *costs, const guint *ranks) {
    TkQueue *queue = g_new(TkQueue, 1);
    *queue = (TkQueue){gains, costs, ranks, g_array_new(FALSE, FALSE, sizeof(Entry))};
    return queue;
}

void tk_queue_free(TkQueue *queue) {
    g_array_unref(queue->heap);
    g_free(queue);
}

static Entry entry_of(const TkQueue *queue, guint test) {
    return (Entry){(double)queue->gains[test] / (queue->costs ? queue->costs[test] : 1),
                   queue->ranks[test], test};
}

static gboolean is_better(Entry first, Entry second) {
    return first.score != second.score ? first.score > second.score : first.rank < second.rank;
}

void tk_queue_add(TkQueue *queue, guint test) {
    Entry entry = entry_of(queue, test);
    guint position = queue->heap->len;
    Entry *heap = &g_array_index(g_array_append_val(queue->heap, entry), Entry, 0);
    for (; position > 0 && is_better(entry, heap[(position - 1) / 2]);
         position = (position - 1) / 2)
        heap[position] = heap[(position - 1) / 2];
    heap[position] = entry;
}

static void replace_top(TkQueue *queue, Entry entry) {
    Entry *heap = &g_array_index(queue->heap, Entry, 0);
    guint position = 0;
    for (guint child = 1; child < queue->heap->len; child = 2 * position + 1) {
        child += child + 1 < queue->heap->len && is_better(heap[child + 1], heap[child]);
        if (!is_better(heap[child], entry))
            break;
        heap[position] = heap[child];
        position = child;
    }
    heap[position] = entry;
}

gboolean tk_queue_take(TkQueue *queue, guint *test) {
    if (queue->heap->len == 0)
        return FALSE;
    const Entry *top = &g_array_index(queue->heap, Entry, 0);
    while (entry_of(queue, top->test).score != top->score)
        replace_top(queue, entry_of(queue, top->test));
    *test = top->test;
    Entry last = top[queue->heap->len - 1];
    if (g_array_set_size(queue->heap, queue->heap->len - 1)->len > 0)
        replace_top(queue, last);
    return TRUE;
}
