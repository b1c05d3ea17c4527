/* Unsigned LEB128 numbers. */
#pragma once

#include <glib.h>

/* Reading past the end sets `has_failed` and gives 0, so that callers can check once. */
typedef struct {
    const guint8 *next;
    const guint8 *end;
    gboolean has_failed;
} TkByteReader;

static inline guint64 tk_varint_read(TkByteReader *reader) {
    if (G_LIKELY(reader->next < reader->end && *reader->next < 0x80))
        return *reader->next++;
    guint64 value = 0;
    for (guint shift = 0; shift < 64 && reader->next < reader->end; shift += 7) {
        guint8 byte = *reader->next++;
        value |= (guint64)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return value;
    }
    reader->has_failed = TRUE;
    return 0;
}

/* A number that must be less than `limit`. */
static inline guint64 tk_varint_read_below(TkByteReader *reader, guint64 limit) {
    guint64 value = tk_varint_read(reader);
    reader->has_failed |= value >= limit;
    return reader->has_failed ? 0 : value;
}

/* The number of things that follow, each at least a byte long. */
static inline gsize tk_varint_read_length(TkByteReader *reader) {
    return tk_varint_read_below(reader, reader->end - reader->next);
}

static inline void tk_varint_write(GString *bytes, guint64 value) {
    for (; value >= 0x80; value >>= 7)
        g_string_append_c(bytes, (char)(value | 0x80));
    g_string_append_c(bytes, (char)value);
}
