/* Tests, best first by a gain that may fall while they wait. */
#pragma once

#include <glib.h>

typedef struct TkQueue TkQueue;

/* Each array has an entry for every test of the suite, and must outlive the queue. The best has the
 * most gain for its cost, and of those the lowest rank. `costs` is NULL if all are 1; they may
 * rise while tests wait. */
TkQueue *tk_queue_new(const guint64 *gains, const double *costs, const guint *ranks);
void tk_queue_free(TkQueue *queue);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TkQueue, tk_queue_free)

void tk_queue_add(TkQueue *queue, guint test);
/* Keeps only the tests that are wanted. */
void tk_queue_sift(TkQueue *queue, gboolean (*is_wanted)(guint test, gconstpointer data),
                   gconstpointer data);
/* FALSE if it is empty. */
gboolean tk_queue_take(TkQueue *queue, guint *test);
