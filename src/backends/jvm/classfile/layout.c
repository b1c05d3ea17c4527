#include "backends/jvm/classfile/layout.h"

#include "backends/jvm/classfile/frame.h"

typedef struct {
    const TkLayout *layout;
    TkCursor input;
    TkBuffer *output;
} Mover;

static uint64_t copy_number(Mover *mover, size_t size) {
    uint64_t number = tk_cursor_number(&mover->input, size);
    tk_buffer_number(mover->output, number, size);
    return number;
}

static uint32_t moved(Mover *mover, const uint32_t *places, uint64_t offset) {
    uint32_t index = tk_bytecode_index_at(mover->layout->patch->code, (int64_t)offset);
    mover->output->has_failed |= index == TK_NO_OPERATION;
    return index == TK_NO_OPERATION ? 0 : places[index];
}

static void move_offset(Mover *mover, const uint32_t *places) {
    tk_buffer_number(mover->output, moved(mover, places, tk_cursor_number(&mover->input, 2)), 2);
}

/* What held from the very start, such as a parameter's name, holds in the prologue too. */
static uint32_t moved_start(Mover *mover, uint64_t offset) {
    return offset == 0 ? 0 : moved(mover, mover->layout->labels, offset);
}

void tk_layout_write_handlers(const TkLayout *layout, TkBuffer *output) {
    Mover mover = {layout, layout->patch->code->method->handlers, output};
    bool unwinds = layout->constants.throwable != 0;
    tk_buffer_number(output, tk_cursor_left(&mover.input) / TK_HANDLER_SIZE + unwinds, 2);
    while (tk_cursor_left(&mover.input) > 0) {
        move_offset(&mover, layout->bounds);
        move_offset(&mover, layout->bounds);
        move_offset(&mover, layout->labels);
        copy_number(&mover, 2);
    }
    const uint32_t end = layout->labels[layout->patch->code->count];
    const uint32_t catch_all[] = {layout->labels[0], end, end, 0};
    for (size_t field = 0; unwinds && field < sizeof catch_all / sizeof *catch_all; field++)
        tk_buffer_number(output, catch_all[field], 2);
}

static void move_lines(Mover *mover) {
    for (size_t count = copy_number(mover, 2); count > 0; count--) {
        tk_buffer_number(mover->output, moved_start(mover, tk_cursor_number(&mover->input, 2)), 2);
        copy_number(mover, 2);
    }
}

static void move_variables(Mover *mover) {
    const size_t name_type_and_index = 6;
    for (size_t count = copy_number(mover, 2); count > 0; count--) {
        uint64_t start = tk_cursor_number(&mover->input, 2);
        uint64_t end = start + tk_cursor_number(&mover->input, 2);
        tk_buffer_number(mover->output, moved_start(mover, start), 2);
        tk_buffer_number(mover->output, moved_start(mover, end) - moved_start(mover, start), 2);
        copy_number(mover, name_type_and_index);
    }
}

static void move_types(Mover *mover, size_t count) {
    for (; count > 0 && !mover->input.has_failed; count--) {
        uint64_t tag = copy_number(mover, 1);
        if (tag == TK_TYPE_OBJECT)
            copy_number(mover, 2);
        else if (tag == TK_TYPE_UNINITIALISED)
            move_offset(mover, mover->layout->positions);
    }
}

static void add_unwinding_frame(Mover *mover, int64_t last_offset) {
    const TkLayout *layout = mover->layout;
    tk_buffer_number(mover->output, TK_FRAME_FULL, 1);
    tk_buffer_number(mover->output, layout->labels[layout->patch->code->count] - last_offset - 1,
                     2);
    tk_buffer_number(mover->output, 0, 2); /* locals */
    tk_buffer_number(mover->output, 1, 2); /* items on the stack */
    tk_buffer_number(mover->output, TK_TYPE_OBJECT, 1);
    tk_buffer_number(mover->output, layout->constants.throwable, 2);
}

/* The short forms have their distance in their kind, where a longer one would not fit. */
static void move_frames(Mover *mover) {
    int64_t old_offset = -1;
    int64_t new_offset = -1;
    bool unwinds = mover->layout->constants.throwable != 0;
    size_t count = tk_cursor_number(&mover->input, 2);
    tk_buffer_number(mover->output, count + unwinds, 2);
    for (; count > 0 && !mover->input.has_failed; count--) {
        uint8_t kind = tk_frame_read_kind(&mover->input, &old_offset);
        uint32_t offset = moved(mover, mover->layout->labels, old_offset);
        tk_buffer_number(mover->output, kind, 1);
        tk_buffer_number(mover->output, offset - new_offset - 1, 2);
        new_offset = offset;
        if (kind == TK_FRAME_FULL) {
            move_types(mover, copy_number(mover, 2));
            move_types(mover, copy_number(mover, 2));
        } else if (kind > TK_FRAME_SAME_EXTENDED) {
            move_types(mover, kind - TK_FRAME_SAME_EXTENDED);
        } else if (kind == TK_FRAME_SAME_WITH_ITEM_EXTENDED) {
            move_types(mover, 1);
        }
    }
    if (unwinds)
        add_unwinding_frame(mover, new_offset);
}

/* From the rows of a patch's `frames`. */
static void place_frames(Mover *mover) {
    const TkLayout *layout = mover->layout;
    int64_t last_offset = -1;
    tk_buffer_number(mover->output, layout->patch->frame_count, 2);
    while (tk_cursor_left(&mover->input) > 0) {
        uint32_t label = layout->labels[tk_cursor_number(&mover->input, 4)];
        int64_t offset = label + (int64_t)tk_cursor_number(&mover->input, 4);
        tk_buffer_number(mover->output, TK_FRAME_FULL, 1);
        tk_buffer_number(mover->output, offset - last_offset - 1, 2);
        move_types(mover, copy_number(mover, 2));
        move_types(mover, copy_number(mover, 2));
        last_offset = offset;
    }
}

typedef void TableMover(Mover *mover);

static TableMover *mover_for(TkCursor name) {
    if (tk_text_equals(name, "StackMapTable"))
        return move_frames;
    if (tk_text_equals(name, "LineNumberTable"))
        return move_lines;
    if (tk_text_equals(name, "LocalVariableTable") ||
        tk_text_equals(name, "LocalVariableTypeTable"))
        return move_variables;
    return NULL;
}

static void write_table(const TkLayout *layout, uint16_t name, TableMover *move, TkCursor body,
                        TkBuffer *output) {
    tk_buffer_number(output, name, 2);
    size_t length_position = output->size;
    tk_buffer_number(output, 0, 4);
    Mover mover = {layout, body, output};
    move(&mover);
    output->has_failed |= mover.input.has_failed;
    tk_buffer_close_length(output, length_position);
}

void tk_layout_write_attributes(const TkLayout *layout, TkBuffer *output) {
    TkBuffer kept = {0};
    size_t kept_count = 0;
    const TkPatch *patch = layout->patch;
    bool lacks_frames = layout->constants.frames_name != 0;
    TkCursor attributes = layout->patch->code->method->attributes;
    for (size_t count = tk_cursor_number(&attributes, 2); count > 0; count--) {
        TkAttribute attribute = tk_class_read_attribute(layout->patch->code->class, &attributes);
        TableMover *move = mover_for(attribute.name);
        move = move == move_frames && patch->frame_count > 0 ? NULL : move;
        if (move)
            write_table(layout, tk_cursor_number(&attribute.whole, 2), move, attribute.body, &kept);
        kept_count += move != NULL;
        lacks_frames &= move != move_frames;
    }
    const uint8_t no_frames[2] = {0};
    if (patch->frame_count > 0)
        write_table(layout, layout->constants.frames_name, place_frames,
                    tk_cursor(patch->frames.bytes, patch->frames.size), &kept);
    else if (lacks_frames)
        write_table(layout, layout->constants.frames_name, move_frames,
                    tk_cursor(no_frames, sizeof no_frames), &kept);
    tk_buffer_number(output, kept_count + lacks_frames, 2);
    tk_buffer_append(output, kept.bytes, kept.size);
    output->has_failed |= kept.has_failed || patch->frames.has_failed || attributes.has_failed;
    tk_buffer_clear(&kept);
}
