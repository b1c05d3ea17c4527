#include "backends/jvm/text.h"

#include "backends/jvm/classfile/class.h"

char *tk_java_text(TkCursor text) {
    const char *bytes = text.next ? (const char *)text.next : "";
    gsize size = tk_cursor_left(&text);
    if (g_utf8_validate_len(bytes, size, NULL))
        return g_strndup(bytes, size);
    /* A class file spells a character beyond the basic plane as its two UTF-16 units. */
    g_autofree gunichar2 *units = g_new(gunichar2, size);
    glong count = 0;
    while (tk_cursor_left(&text) > 0 && !text.has_failed)
        units[count++] = tk_text_read_unit(&text);
    glong count_read = 0;
    g_autofree char *decoded = g_utf16_to_utf8(units, count, &count_read, NULL, NULL);
    return decoded && count_read == count ? g_steal_pointer(&decoded)
                                          : g_utf8_make_valid(bytes, (gssize)size);
}

char *tk_java_read_string(TkCursor *record) {
    return tk_java_text(tk_cursor_take(record, tk_cursor_number(record, 4)));
}
