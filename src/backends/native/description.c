#include "backends/native/description.h"

#include "util/varint.h"

#include <string.h>

static const char *read_string(TkByteReader *bytes) {
    const guint8 *end = memchr(bytes->next, '\0', bytes->end - bytes->next);
    const char *text = (const char *)bytes->next;
    bytes->has_failed |= end == NULL;
    bytes->next = end ? end + 1 : bytes->end;
    return end ? text : "";
}

static GPtrArray *new_arrays(void) {
    return g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
}

static void read_places(TkByteReader *bytes, guint file_count, gsize count, GArray *places) {
    for (; count > 0 && !bytes->has_failed; count--) {
        TkFlowPlace place = {(guint32)tk_varint_read_below(bytes, file_count)};
        place.line = (guint32)tk_varint_read(bytes);
        g_array_append_val(places, place);
    }
}

static void read_numbers(TkByteReader *bytes, guint limit, gsize count, GArray *numbers) {
    for (; count > 0 && !bytes->has_failed; count--)
        g_array_append_vals(numbers, &(guint32){tk_varint_read_below(bytes, limit)}, 1);
}

static void read_graph(TkByteReader *bytes, TkDescription *own) {
    for (gsize count = tk_varint_read_length(bytes); count > 0; count--) {
        GArray *places = g_array_new(FALSE, FALSE, sizeof(TkFlowPlace));
        read_places(bytes, own->files->len, tk_varint_read_length(bytes), places);
        g_ptr_array_add(own->blocks, places);
    }
    for (guint index = 0; index < own->header.counters && !bytes->has_failed; index++) {
        TkFlowArc edge = {(guint32)tk_varint_read_below(bytes, own->blocks->len + 1) - 1};
        edge.to = tk_varint_read_below(bytes, own->blocks->len);
        g_array_append_val(own->edges, edge);
    }
    read_places(bytes, own->files->len, own->header.comparisons, own->comparisons);
    read_numbers(bytes, own->blocks->len, own->header.results, own->results);
    for (guint index = 0; index < own->header.loops && !bytes->has_failed; index++) {
        GArray *loop = g_array_new(FALSE, FALSE, sizeof(guint32));
        read_numbers(bytes, own->blocks->len, 1, loop);
        read_numbers(bytes, own->edges->len, tk_varint_read(bytes), loop);
        g_ptr_array_add(own->loops, loop);
    }
}

gboolean tk_description_read(const void *bytes, gsize size, TkDescription *description) {
    *description = (TkDescription){.files = g_ptr_array_new(),
                                   .blocks = new_arrays(),
                                   .edges = g_array_new(FALSE, FALSE, sizeof(TkFlowArc)),
                                   .comparisons = g_array_new(FALSE, FALSE, sizeof(TkFlowPlace)),
                                   .results = g_array_new(FALSE, FALSE, sizeof(guint32)),
                                   .loops = new_arrays()};
    if (size < sizeof description->header)
        return FALSE;
    memcpy(&description->header, bytes, sizeof description->header);
    TkByteReader reader = {(const guint8 *)bytes + sizeof description->header,
                           (const guint8 *)bytes + size};
    description->name = read_string(&reader);
    description->symbol = read_string(&reader);
    for (gsize count = tk_varint_read_length(&reader); count > 0; count--) {
        const char *path = read_string(&reader);
        reader.has_failed |= path[0] != '/';
        g_ptr_array_add(description->files, (char *)path);
    }
    description->source_hash = tk_varint_read(&reader);
    read_graph(&reader, description);
    return !reader.has_failed && description->files->len > 0 && description->blocks->len > 0;
}

void tk_description_clear(TkDescription *description) {
    g_clear_pointer(&description->files, g_ptr_array_unref);
    g_clear_pointer(&description->blocks, g_ptr_array_unref);
    g_clear_pointer(&description->edges, g_array_unref);
    g_clear_pointer(&description->comparisons, g_array_unref);
    g_clear_pointer(&description->results, g_array_unref);
    g_clear_pointer(&description->loops, g_ptr_array_unref);
}
