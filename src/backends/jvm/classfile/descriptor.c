#include "backends/jvm/classfile/descriptor.h"

#include <string.h>

TkCursor tk_descriptor_next(TkCursor *descriptor) {
    if (tk_descriptor_letter(*descriptor) == '(')
        descriptor->next++;
    TkCursor type = {descriptor->next, descriptor->next};
    if (tk_cursor_left(descriptor) == 0 || *descriptor->next == ')')
        return type;
    uint64_t letter = '[';
    while (letter == '[')
        letter = tk_cursor_number(descriptor, 1);
    for (bool has_name = letter == 'L'; has_name && letter != ';' && !descriptor->has_failed;)
        letter = tk_cursor_number(descriptor, 1);
    type.end = descriptor->next;
    return type;
}

TkCursor tk_descriptor_result(TkCursor descriptor) {
    for (TkCursor type = descriptor; tk_cursor_left(&type) > 0;)
        type = tk_descriptor_next(&descriptor);
    tk_cursor_take(&descriptor, 1);
    return descriptor;
}

unsigned tk_descriptor_width(TkCursor descriptor) {
    unsigned width = 0;
    for (TkCursor type; type = tk_descriptor_next(&descriptor), tk_cursor_left(&type) > 0;)
        width += tk_kind_width(tk_descriptor_kind(type));
    return width;
}

char tk_descriptor_letter(TkCursor type) {
    return tk_cursor_left(&type) > 0 ? (char)*type.next : 'V';
}

char tk_descriptor_kind(TkCursor type) {
    char letter = tk_descriptor_letter(type);
    if (letter && strchr("JFDV", letter))
        return letter;
    return letter == 'L' || letter == '[' ? 'L' : 'I';
}
