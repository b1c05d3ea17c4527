/* Big-endian numbers, read and written with sticky errors, so that callers can check once.
 * This folder goes into users' JVMs, and so uses the C library alone. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* Reading past the end sets `has_failed` and gives zeros. */
typedef struct {
    const uint8_t *next;
    const uint8_t *end;
    bool has_failed;
} TkCursor;

static inline TkCursor tk_cursor(const uint8_t *bytes, size_t size) {
    return (TkCursor){bytes, bytes ? bytes + size : NULL, false};
}

static inline TkCursor tk_cursor_of(const char *text) {
    return tk_cursor((const uint8_t *)text, strlen(text));
}

static inline size_t tk_cursor_left(const TkCursor *cursor) {
    return (size_t)(cursor->end - cursor->next);
}

/* Of `size` bytes, from 1 to 8. */
uint64_t tk_cursor_number(TkCursor *cursor, size_t size);
/* The next `size` bytes, which it passes. */
TkCursor tk_cursor_take(TkCursor *cursor, size_t size);

/* Running out of memory, or a number that does not fit, sets `has_failed`. Starts as zeros. */
typedef struct {
    uint8_t *bytes;
    size_t size;
    size_t capacity;
    bool has_failed;
} TkBuffer;

void tk_buffer_append(TkBuffer *buffer, const void *bytes, size_t size);
/* All that `cursor` has left. */
void tk_buffer_append_rest(TkBuffer *buffer, TkCursor cursor);
void tk_buffer_number(TkBuffer *buffer, uint64_t number, size_t size);
/* 4 bytes of length, and the text. NULL is empty. */
void tk_buffer_string(TkBuffer *buffer, const char *text);
/* As in backends/jvm/wire/java_log.h. */
void tk_buffer_record(TkBuffer *buffer, uint8_t kind, const void *bytes, size_t size);
/* Fills in a 4-byte length, written as 0 at `position`, of all that has come after it. */
void tk_buffer_close_length(TkBuffer *buffer, size_t position);
void tk_buffer_clear(TkBuffer *buffer);
