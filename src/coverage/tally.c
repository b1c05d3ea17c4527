#include "coverage/tally.h"

#include "suite/error.h"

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

struct TkTally {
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

TkTally *tk_tally_new(guint most_items_in_memory) {
    TkTally tally = {g_array_new(FALSE, TRUE, sizeof(List)),
                     g_array_new(FALSE, FALSE, sizeof(guint)), .most_items = most_items_in_memory};
    g_array_set_clear_func(tally.lists, clear_list);
    return g_memdup2(&tally, sizeof tally);
}

void tk_tally_free(TkTally *tally) {
    g_array_unref(tally->lists);
    g_array_unref(tally->filled);
    g_clear_pointer(&tally->file, fclose);
    g_free(tally);
}

static FILE *open_file(void) {
    g_autofree char *path = NULL;
    int descriptor = g_file_open_tmp("testkin-XXXXXX", &path, NULL);
    if (descriptor < 0)
        return NULL;
    g_unlink(path);
    return fdopen(descriptor, "w+");
}

static gboolean write_batch(TkTally *tally, List *list) {
    const GArray *items = list->items;
    gboolean is_written =
        fwrite(&list->latest, sizeof(Batch), 1, tally->file) == 1 &&
        fwrite(items->data, sizeof(TkItem), items->len, tally->file) == items->len;
    list->latest = (Batch){tally->file_size, items->len};
    tally->file_size += (gint64)(sizeof(Batch) + items->len * sizeof(TkItem));
    return is_written;
}

static void spill(TkTally *tally) {
    tally->file = tally->file ? tally->file : open_file();
    gboolean is_written = tally->file != NULL;
    for (guint index = 0; index < tally->filled->len; index++) {
        List *list = &g_array_index(tally->lists, List, g_array_index(tally->filled, guint, index));
        is_written = is_written && write_batch(tally, list);
        clear_list(list);
    }
    if (!is_written || fflush(tally->file) != 0)
        tally->failure = errno ? errno : EIO;
    g_array_set_size(tally->filled, 0);
    tally->item_count = 0;
}

void tk_tally_add(TkTally *tally, guint account, TkKind kind, TkFeature feature, guint64 count) {
    guint number = account * KINDS + kind;
    if (number >= tally->lists->len)
        g_array_set_size(tally->lists, number + 1);
    List *list = &g_array_index(tally->lists, List, number);
    if (!list->items) {
        list->items = tk_items_new();
        g_array_append_val(tally->filled, number);
    }
    tk_items_add(list->items, feature, count);
    if (++tally->item_count >= tally->most_items)
        spill(tally);
}

static gboolean read_batch(const TkTally *tally, Batch *batch, GArray *items) {
    Batch own = *batch;
    guint start = items->len;
    g_array_set_size(items, start + own.size);
    gssize size = (gssize)(own.size * sizeof(TkItem));
    return pread(fileno(tally->file), &g_array_index(items, TkItem, start), size,
                 own.offset + (gint64)sizeof own) == size &&
           pread(fileno(tally->file), batch, sizeof own, own.offset) == sizeof own;
}

static void take_list(TkTally *tally, List *list, TkFeatureSet **set) {
    g_autoptr(GArray) items = list->items ? g_steal_pointer(&list->items) : tk_items_new();
    do {
        for (guint start = items->len;
             list->latest.size > 0 && !tally->failure && items->len - start < tally->most_items;) {
            if (!read_batch(tally, &list->latest, items))
                tally->failure = errno ? errno : EIO;
        }
        tk_items_add_set(items, *set);
        tk_feature_set_free(*set);
        *set = tk_feature_set_new(items);
        g_array_set_size(items, 0);
    } while (list->latest.size > 0 && !tally->failure);
}

gboolean tk_tally_take(TkTally *tally, guint account, TkProfile *profile, GError **error) {
    for (guint kind = 0; kind < KINDS && account * KINDS + kind < tally->lists->len; kind++) {
        List *list = &g_array_index(tally->lists, List, account * KINDS + kind);
        if (list->items || list->latest.size > 0)
            take_list(tally, list, &profile->sets[kind]);
    }
    return !tally->failure || tk_fail(error, "cannot use a temporary file in %s: %s",
                                      g_get_tmp_dir(), g_strerror(tally->failure));
}
