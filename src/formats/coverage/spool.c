#include "formats/coverage/spool.h"

#include "util/error.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <stdio.h>
#include <unistd.h>

enum {
    KINDS = TK_KIND_ARC + 1
};

/* The items of one account and kind. In the file they form a chain of batches, newest first, so
 * that memory does not grow with their number. */
typedef struct {
    gint64 offset;
    guint64 size; /* 0 for none */
} Batch;

typedef struct {
    GArray *items; /* or NULL */
    Batch latest;
} List;

struct TkSpool {
    GArray *lists;
    GArray *filled; /* of guint: the lists that have items */
    guint item_count;
    guint most_items;
    FILE *file;
    gint64 file_size;
    int failure; /* an errno */
};

static void clear_list(gpointer list) {
    g_clear_pointer(&((List *)list)->items, g_array_unref);
}

TkSpool *tk_spool_new(guint most_items_in_memory) {
    TkSpool spool = {g_array_new(FALSE, TRUE, sizeof(List)),
                     g_array_new(FALSE, FALSE, sizeof(guint)), .most_items = most_items_in_memory};
    g_array_set_clear_func(spool.lists, clear_list);
    return g_memdup2(&spool, sizeof spool);
}

void tk_spool_free(TkSpool *spool) {
    g_array_unref(spool->lists);
    g_array_unref(spool->filled);
    g_clear_pointer(&spool->file, fclose);
    g_free(spool);
}

static FILE *open_file(void) {
    g_autofree char *path = NULL;
    int descriptor = g_file_open_tmp("testkin-XXXXXX", &path, NULL);
    if (descriptor < 0)
        return NULL;
    g_unlink(path);
    return fdopen(descriptor, "w+");
}

static gboolean write_batch(TkSpool *spool, List *list) {
    const GArray *items = list->items;
    gboolean is_written =
        fwrite(&list->latest, sizeof(Batch), 1, spool->file) == 1 &&
        fwrite(items->data, sizeof(TkItem), items->len, spool->file) == items->len;
    list->latest = (Batch){spool->file_size, items->len};
    spool->file_size += (gint64)(sizeof(Batch) + items->len * sizeof(TkItem));
    return is_written;
}

static void spill(TkSpool *spool) {
    spool->file = spool->file ? spool->file : open_file();
    gboolean is_written = spool->file != NULL;
    for (guint index = 0; index < spool->filled->len; index++) {
        List *list = &g_array_index(spool->lists, List, g_array_index(spool->filled, guint, index));
        is_written = is_written && write_batch(spool, list);
        clear_list(list);
    }
    if (!is_written || fflush(spool->file) != 0)
        spool->failure = errno ? errno : EIO;
    g_array_set_size(spool->filled, 0);
    spool->item_count = 0;
}

void tk_spool_add(TkSpool *spool, guint account, TkKind kind, TkFeature feature, guint64 count) {
    guint number = account * KINDS + kind;
    if (number >= spool->lists->len)
        g_array_set_size(spool->lists, number + 1);
    List *list = &g_array_index(spool->lists, List, number);
    if (!list->items) {
        list->items = tk_items_new();
        g_array_append_val(spool->filled, number);
    }
    tk_items_add(list->items, feature, count);
    if (++spool->item_count >= spool->most_items)
        spill(spool);
}

static gboolean read_batch(const TkSpool *spool, Batch *batch, GArray *items) {
    Batch own = *batch;
    guint start = items->len;
    g_array_set_size(items, start + own.size);
    gssize size = (gssize)(own.size * sizeof(TkItem));
    return pread(fileno(spool->file), &g_array_index(items, TkItem, start), size,
                 own.offset + (gint64)sizeof own) == size &&
           pread(fileno(spool->file), batch, sizeof own, own.offset) == sizeof own;
}

static void take_list(TkSpool *spool, List *list, TkFeatureSet **set) {
    g_autoptr(GArray) items = list->items ? g_steal_pointer(&list->items) : tk_items_new();
    do {
        for (guint start = items->len;
             list->latest.size > 0 && !spool->failure && items->len - start < spool->most_items;) {
            if (!read_batch(spool, &list->latest, items))
                spool->failure = errno ? errno : EIO;
        }
        tk_items_add_set(items, *set);
        tk_feature_set_free(*set);
        *set = tk_feature_set_new(items);
        g_array_set_size(items, 0);
    } while (list->latest.size > 0 && !spool->failure);
}

gboolean tk_spool_take(TkSpool *spool, guint account, TkProfile *profile, GError **error) {
    for (guint kind = 0; kind < KINDS && account * KINDS + kind < spool->lists->len; kind++) {
        List *list = &g_array_index(spool->lists, List, account * KINDS + kind);
        if (list->items || list->latest.size > 0)
            take_list(spool, list, &profile->sets[kind]);
    }
    return !spool->failure || tk_fail(error, "cannot use a temporary file in %s: %s",
                                      g_get_tmp_dir(), g_strerror(spool->failure));
}
