#include "backends/jvm/classfile/editor.h"

#include <string.h>

enum {
    MAGIC_AND_VERSION_SIZE = 8
};

TkEditor tk_editor_start(const TkClass *class) {
    return (TkEditor){class, .constant_count = class->constant_count,
                      .copied = class->end_of_constants};
}

void tk_editor_clear(TkEditor *editor) {
    tk_buffer_clear(&editor->constants);
    tk_buffer_clear(&editor->rest);
    tk_buffer_clear(&editor->classes);
}

static uint16_t add_constant(TkEditor *editor, uint8_t tag, uint64_t body, size_t size) {
    tk_buffer_number(&editor->constants, tag, 1);
    tk_buffer_number(&editor->constants, body, size);
    return (uint16_t)editor->constant_count++;
}

static uint16_t add_text(TkEditor *editor, const void *text, size_t size) {
    uint16_t index = add_constant(editor, TK_CONSTANT_TEXT, size, 2);
    tk_buffer_append(&editor->constants, text, size);
    return index;
}

static uint16_t add_name(TkEditor *editor, const char *name) {
    return add_text(editor, name, strlen(name));
}

uint16_t tk_editor_add_number(TkEditor *editor, uint8_t tag, uint64_t bits) {
    bool is_wide = tag == TK_CONSTANT_LONG || tag == TK_CONSTANT_DOUBLE;
    uint16_t index = add_constant(editor, tag, is_wide ? bits : (uint32_t)bits, is_wide ? 8 : 4);
    editor->constant_count += is_wide;
    return index;
}

uint16_t tk_editor_add_integer(TkEditor *editor, uint32_t number) {
    return tk_editor_add_number(editor, TK_CONSTANT_INTEGER, number);
}

uint16_t tk_editor_add_long(TkEditor *editor, uint64_t number) {
    return tk_editor_add_number(editor, TK_CONSTANT_LONG, number);
}

uint16_t tk_editor_add_class(TkEditor *editor, TkCursor name) {
    return add_constant(editor, TK_CONSTANT_CLASS,
                        add_text(editor, name.next, tk_cursor_left(&name)), 2);
}

uint16_t tk_editor_add_string_of(TkEditor *editor, TkCursor text) {
    return add_constant(editor, TK_CONSTANT_STRING,
                        add_text(editor, text.next, tk_cursor_left(&text)), 2);
}

uint16_t tk_editor_add_method(TkEditor *editor, const char *owner, const char *name,
                              const char *descriptor) {
    uint64_t class = tk_editor_add_class(editor, tk_cursor_of(owner));
    uint64_t name_index = add_name(editor, name);
    uint64_t type_index = add_name(editor, descriptor);
    uint64_t both =
        add_constant(editor, TK_CONSTANT_NAME_AND_TYPE, name_index << 16 | type_index, 4);
    return add_constant(editor, TK_CONSTANT_METHOD, class << 16 | both, 4);
}

/* In modified UTF-8, where 0 takes two bytes. */
static void encode_character(TkBuffer *text, uint64_t character) {
    if (character > 0 && character < 0x80)
        tk_buffer_number(text, character, 1);
    else if (character < 0x800)
        tk_buffer_number(text, 0xc080 | (character >> 6) << 8 | (character & 0x3f), 2);
    else
        tk_buffer_number(text,
                         0xe08080 | (character >> 12) << 16 | (character >> 6 & 0x3f) << 8 |
                             (character & 0x3f),
                         3);
}

uint16_t tk_editor_add_string(TkEditor *editor, const char *text) {
    return tk_editor_add_string_of(editor, tk_cursor_of(text));
}

uint16_t tk_editor_add_characters(TkEditor *editor, const uint16_t *characters, size_t count) {
    TkBuffer text = {0};
    for (size_t index = 0; index < count; index++)
        encode_character(&text, characters[index]);
    uint16_t string = 0;
    if (!text.has_failed && text.size <= UINT16_MAX)
        string =
            add_constant(editor, TK_CONSTANT_STRING, add_text(editor, text.bytes, text.size), 2);
    tk_buffer_clear(&text);
    return string;
}

typedef struct {
    TkType type;
    uint16_t constant;
} KnownClass;

/* Frames name the same few classes again and again. */
static uint16_t class_of(TkEditor *editor, TkType type) {
    const KnownClass *known = (const KnownClass *)(const void *)editor->classes.bytes;
    for (size_t index = editor->classes.size / sizeof *known; index-- > 0;) {
        if (tk_types_equal(known[index].type, type))
            return known[index].constant;
    }
    bool needs_letter = type.is_array && !tk_text_starts(type.name, "[");
    TkBuffer name = {0};
    tk_buffer_append(&name, "[L", type.is_array + needs_letter);
    tk_buffer_append_rest(&name, type.name);
    tk_buffer_append(&name, ";", needs_letter);
    KnownClass added = {type, tk_editor_add_class(editor, tk_cursor(name.bytes, name.size))};
    tk_buffer_append(&editor->classes, &added, sizeof added);
    editor->constants.has_failed |= name.has_failed;
    tk_buffer_clear(&name);
    return added.constant;
}

static void write_types(TkEditor *editor, const TkTypes *types, TkBuffer *output) {
    uint32_t count = 0;
    for (uint32_t index = 0; index < types->count; index += tk_type_width(types->slots[index]))
        count++;
    tk_buffer_number(output, count, 2);
    for (uint32_t index = 0; index < types->count; index += tk_type_width(types->slots[index])) {
        TkType type = types->slots[index];
        tk_buffer_number(output, type.tag, 1);
        if (type.tag >= TK_TYPE_OBJECT)
            tk_buffer_number(output,
                             type.tag == TK_TYPE_OBJECT ? class_of(editor, type) : type.offset, 2);
    }
}

void tk_editor_state_frame(TkEditor *editor, TkPatch *patch, uint32_t operation, size_t distance,
                           const TkFrame *frame) {
    if (!frame->is_known)
        return;
    tk_buffer_number(&patch->frames, operation, 4);
    tk_buffer_number(&patch->frames, distance, 4);
    write_types(editor, &frame->locals, &patch->frames);
    write_types(editor, &frame->stack, &patch->frames);
    patch->frames.has_failed |= frame->has_failed;
    patch->frame_count++;
}

bool tk_editor_apply(TkEditor *editor, const TkPatch *patch) {
    TkBuffer attribute = {0};
    TkPatchConstants constants = {0};
    if (patch->unwinding.size > 0)
        constants.throwable = tk_editor_add_class(editor, tk_cursor_of("java/lang/Throwable"));
    if (patch->unwinding.size > 0 || patch->frame_count > 0)
        constants.frames_name = add_name(editor, "StackMapTable");
    tk_patch_write(patch, constants, &attribute);
    bool fits = !attribute.has_failed;
    if (fits) {
        TkCursor old = patch->code->method->attribute;
        tk_buffer_append_rest(&editor->rest, (TkCursor){editor->copied, old.next});
        tk_buffer_append(&editor->rest, attribute.bytes, attribute.size);
        editor->copied = old.end;
        editor->has_changes = true;
    }
    tk_buffer_clear(&attribute);
    return fits;
}

void tk_editor_finish(const TkEditor *editor, TkBuffer *output) {
    TkCursor old = editor->class->whole;
    tk_buffer_append_rest(output, tk_cursor_take(&old, MAGIC_AND_VERSION_SIZE));
    tk_cursor_take(&old, 2);
    tk_buffer_number(output, editor->constant_count, 2);
    tk_buffer_append_rest(output, (TkCursor){old.next, editor->class->end_of_constants});
    tk_buffer_append(output, editor->constants.bytes, editor->constants.size);
    tk_buffer_append(output, editor->rest.bytes, editor->rest.size);
    tk_buffer_append_rest(output, (TkCursor){editor->copied, old.end});
    output->has_failed |= editor->constants.has_failed || editor->rest.has_failed;
}
