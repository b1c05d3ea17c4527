/* Rows of a log that belong together: those of a test, or of an owner. */
#pragma once

#include "backends/plugin/wire/log.h"

#include "util/hash.h"

typedef struct {
    guint64 key;
    guint64 detail;
    guint64 count;
} TkWorkRow;

typedef struct {
    GArray *rows; /* of TkWorkRow, with repeats */
    gboolean is_rough;
} TkWork;

TkWork *tk_work_new(void);
void tk_work_free(TkWork *work);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TkWork, tk_work_free)
void tk_work_add(TkWork *work, const TkWork *more);

/* From a line of numbers; NULL if it is none. */
TkWork *tk_work_parse(const char *line, guint64 *owner);

static inline const TkWorkRow *tk_work_row(const TkWork *work, guint index) {
    return &g_array_index(work->rows, TkWorkRow, index);
}

static inline guint64 tk_key_function(guint64 key) {
    return key >> TK_PLUGIN_ORDINAL_BITS;
}

static inline guint tk_key_ordinal(guint64 key) {
    return key & ((1U << TK_PLUGIN_ORDINAL_BITS) - 1);
}
