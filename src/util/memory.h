/* Memory for the tables of large suites. */
#pragma once

#include <glib.h>

/* Tiles of distances are made and freed all the time. Left to itself, malloc hands each back to the
 * kernel, which then has to clear it again. */
void tk_memory_keep_freed(void);

/* Zeroed and aligned to a page, in huge pages where the kernel has them: filling a matrix of small
 * pages costs more than computing it. */
gpointer tk_large_new(gsize count, gsize size);
void tk_large_free(gpointer memory);

typedef double TkMatrix;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TkMatrix, tk_large_free)

/* This thread's table of at least `count` zeros. The caller puts back each that it changes, before
 * it calls anything else that may use it. */
guint32 *tk_borrow_zeros(gsize count);

/* Fails if this process cannot have so many more bytes: for the machine's free memory, its control
 * group, or its own limits. The message reads "WHAT needs ..., and ... is free: REMEDY". */
gboolean tk_memory_check(double bytes, const char *what, const char *remedy, GError **error);
