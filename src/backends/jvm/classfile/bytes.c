#include "backends/jvm/classfile/bytes.h"

#include <stdlib.h>
#include <string.h>

TkCursor tk_cursor_take(TkCursor *cursor, size_t size) {
    if (cursor->has_failed || size > tk_cursor_left(cursor)) {
        cursor->has_failed = true;
        cursor->next = cursor->end;
        return *cursor;
    }
    TkCursor part = tk_cursor(cursor->next, size);
    cursor->next = part.end;
    return part;
}

uint64_t tk_cursor_number(TkCursor *cursor, size_t size) {
    uint64_t number = 0;
    for (TkCursor part = tk_cursor_take(cursor, size); part.next < part.end; part.next++)
        number = number << 8 | *part.next;
    return number;
}

void tk_buffer_append(TkBuffer *buffer, const void *bytes, size_t size) {
    if (size == 0 || buffer->has_failed)
        return;
    if (size > buffer->capacity - buffer->size) {
        size_t capacity = 2 * (buffer->size + size);
        uint8_t *larger = realloc(buffer->bytes, capacity);
        buffer->has_failed = larger == NULL;
        if (!larger)
            return;
        buffer->bytes = larger;
        buffer->capacity = capacity;
    }
    memcpy(buffer->bytes + buffer->size, bytes, size);
    buffer->size += size;
}

void tk_buffer_append_rest(TkBuffer *buffer, TkCursor cursor) {
    tk_buffer_append(buffer, cursor.next, tk_cursor_left(&cursor));
    buffer->has_failed |= cursor.has_failed;
}

static void encode(uint8_t *bytes, uint64_t number, size_t size) {
    for (size_t index = 0; index < size; index++)
        bytes[index] = (uint8_t)(number >> 8 * (size - 1 - index));
}

void tk_buffer_number(TkBuffer *buffer, uint64_t number, size_t size) {
    uint8_t bytes[sizeof number] = {0};
    encode(bytes, number, size);
    tk_buffer_append(buffer, bytes, size);
    buffer->has_failed |= size < sizeof number && number >> 8 * size != 0;
}

void tk_buffer_close_length(TkBuffer *buffer, size_t position) {
    if (!buffer->has_failed)
        encode(buffer->bytes + position, buffer->size - position - 4, 4);
}

void tk_buffer_clear(TkBuffer *buffer) {
    free(buffer->bytes);
    *buffer = (TkBuffer){0};
}

void tk_buffer_string(TkBuffer *buffer, const char *text) {
    size_t length = text ? strlen(text) : 0;
    tk_buffer_number(buffer, length, 4);
    tk_buffer_append(buffer, text, length);
}

void tk_buffer_record(TkBuffer *buffer, uint8_t kind, const void *bytes, size_t size) {
    tk_buffer_number(buffer, kind, 1);
    tk_buffer_number(buffer, size, 4);
    tk_buffer_append(buffer, bytes, size);
}
