/* A heap of scores that may be out of date. They can only be too high, so the top is the best as
 * soon as its own is right. */
#include "advise/queue.h"

enum {
    CHILDREN = 4,     /* fill a cache line */
    STALE_SHARE = 64, /* once so many in a row were stale, updating all is quicker */
};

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

static double score_of(const TkQueue *queue, guint test) {
    return (double)queue->gains[test] / (queue->costs ? queue->costs[test] : 1);
}

static gboolean is_better(Entry first, Entry second) {
    return first.score != second.score ? first.score > second.score : first.rank < second.rank;
}

void tk_queue_add(TkQueue *queue, guint test) {
    Entry entry = {score_of(queue, test), queue->ranks[test], test};
    guint position = queue->heap->len;
    Entry *heap = &g_array_index(g_array_append_val(queue->heap, entry), Entry, 0);
    for (; position > 0 && is_better(entry, heap[(position - 1) / CHILDREN]);
         position = (position - 1) / CHILDREN)
        heap[position] = heap[(position - 1) / CHILDREN];
    heap[position] = entry;
}

static void replace(TkQueue *queue, gsize position, Entry entry) {
    Entry *heap = &g_array_index(queue->heap, Entry, 0);
    gsize length = queue->heap->len;
    for (gsize first = CHILDREN * position + 1; first < length; first = CHILDREN * position + 1) {
        gsize best = first;
        for (gsize child = first + 1; child < MIN(first + CHILDREN, length); child++)
            best = is_better(heap[child], heap[best]) ? child : best;
        if (!is_better(heap[best], entry))
            break;
        heap[position] = heap[best];
        position = best;
    }
    heap[position] = entry;
}

static void update_all(TkQueue *queue) {
    Entry *heap = &g_array_index(queue->heap, Entry, 0);
    for (guint position = 0; position < queue->heap->len; position++)
        heap[position].score = score_of(queue, heap[position].test);
    for (guint position = queue->heap->len / CHILDREN + 1; position-- > 0;)
        replace(queue, position, heap[position]);
}

void tk_queue_sift(TkQueue *queue, gboolean (*is_wanted)(guint test, gconstpointer data),
                   gconstpointer data) {
    Entry *heap = (void *)queue->heap->data;
    guint kept = 0;
    for (guint position = 0; position < queue->heap->len; position++) {
        if (is_wanted(heap[position].test, data))
            heap[kept++] = heap[position];
    }
    if (g_array_set_size(queue->heap, kept)->len > 0)
        update_all(queue);
}

gboolean tk_queue_take(TkQueue *queue, guint *test) {
    if (queue->heap->len == 0)
        return FALSE;
    const Entry *top = &g_array_index(queue->heap, Entry, 0);
    for (guint stale = 0; score_of(queue, top->test) != top->score; stale++) {
        if (stale > queue->heap->len / STALE_SHARE)
            update_all(queue);
        else
            replace(queue, 0, (Entry){score_of(queue, top->test), top->rank, top->test});
    }
    *test = top->test;
    Entry last = top[queue->heap->len - 1];
    if (g_array_set_size(queue->heap, queue->heap->len - 1)->len > 0)
        replace(queue, 0, last);
    return TRUE;
}
