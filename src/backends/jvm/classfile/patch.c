#include "backends/jvm/classfile/patch.h"

#include "backends/jvm/classfile/layout.h"

#include <stdlib.h>

bool tk_patch_start(const TkBytecode *code, TkPatch *patch) {
    *patch = (TkPatch){code, .insertions = calloc(code->count, sizeof(TkInsertion))};
    return patch->insertions != NULL;
}

void tk_patch_clear(TkPatch *patch) {
    for (uint32_t index = 0; patch->insertions && index < patch->code->count; index++) {
        tk_buffer_clear(&patch->insertions[index].before);
        tk_buffer_clear(&patch->insertions[index].after);
    }
    free(patch->insertions);
    tk_buffer_clear(&patch->prologue);
    tk_buffer_clear(&patch->unwinding);
    tk_buffer_clear(&patch->frames);
    patch->insertions = NULL;
}

static uint32_t padding_of(const TkOperation *operation, uint32_t position) {
    return operation->ending == TK_ENDING_SWITCH ? 3 - position % 4 : 0;
}

static void lay_out(const TkPatch *patch, TkLayout *layout) {
    uint32_t position = layout->bounds[0] = patch->prologue.size;
    for (uint32_t index = 0; index < patch->code->count; index++) {
        const TkOperation *operation = &patch->code->operations[index];
        const TkInsertion *insertion = &patch->insertions[index];
        layout->labels[index] = position;
        position += insertion->before.size;
        layout->positions[index] = position;
        if (!insertion->is_dropped)
            position += 1 + padding_of(operation, position) + tk_cursor_left(&operation->operands);
        layout->bounds[index + 1] = position;
        position += insertion->after.size;
    }
    layout->labels[patch->code->count] = layout->positions[patch->code->count] = position;
}

static void write_distance(const TkLayout *layout, uint32_t index, uint32_t number, size_t size,
                           TkBuffer *output) {
    TkTarget target =
        tk_bytecode_target(layout->patch->code, &layout->patch->code->operations[index], number);
    int32_t distance = (int32_t)(layout->labels[target.operation] - layout->positions[index]);
    output->has_failed |= size == 2 && distance != (int16_t)distance;
    tk_buffer_number(output, size == 2 ? (uint16_t)distance : (uint32_t)distance, size);
}

static void write_switch(const TkLayout *layout, uint32_t index, TkBuffer *output) {
    const TkOperation *operation = &layout->patch->code->operations[index];
    bool has_keys = operation->opcode == TK_OP_LOOKUPSWITCH;
    TkCursor operands = operation->operands;
    tk_buffer_number(output, 0, padding_of(operation, layout->positions[index]));
    for (uint32_t number = 0; number < tk_bytecode_target_count(operation); number++) {
        if (number > 0 && has_keys)
            tk_buffer_append_rest(output, tk_cursor_take(&operands, 4));
        write_distance(layout, index, number, 4, output);
        tk_cursor_take(&operands, 4);
        if (number == 0) /* then the number of cases, or their bounds */
            tk_buffer_append_rest(output, tk_cursor_take(&operands, has_keys ? 4 : 8));
    }
}

static void write_operation(const TkLayout *layout, uint32_t index, TkBuffer *output) {
    const TkOperation *operation = &layout->patch->code->operations[index];
    tk_buffer_number(output, operation->opcode, 1);
    if (operation->ending == TK_ENDING_SWITCH)
        write_switch(layout, index, output);
    else if (tk_bytecode_target_count(operation) > 0)
        write_distance(layout, index, 0, tk_cursor_left(&operation->operands), output);
    else
        tk_buffer_append_rest(output, operation->operands);
}

static void append_code(TkBuffer *output, const TkBuffer *code) {
    tk_buffer_append(output, code->bytes, code->size);
    output->has_failed |= code->has_failed;
}

static void write_attribute(const TkPatch *patch, const TkLayout *layout, TkBuffer *output) {
    const TkJavaMethod *method = patch->code->method;
    TkCursor original = method->attribute;
    tk_buffer_append_rest(output, tk_cursor_take(&original, 2));
    size_t length_position = output->size;
    tk_buffer_number(output, 0, 4);
    tk_buffer_number(output, (uint64_t)method->max_stack + patch->extra_stack, 2);
    tk_buffer_number(output, (uint64_t)method->max_locals + patch->extra_locals, 2);
    /* Four bytes, of which the JVM allows two. */
    tk_buffer_number(output, 0, 2);
    size_t unwinding_size = layout->constants.throwable ? patch->unwinding.size + 1 : 0;
    tk_buffer_number(output, layout->labels[patch->code->count] + unwinding_size, 2);
    append_code(output, &patch->prologue);
    for (uint32_t index = 0; index < patch->code->count; index++) {
        append_code(output, &patch->insertions[index].before);
        if (!patch->insertions[index].is_dropped)
            write_operation(layout, index, output);
        append_code(output, &patch->insertions[index].after);
    }
    append_code(output, &patch->unwinding);
    if (unwinding_size > 0)
        tk_buffer_number(output, TK_OP_ATHROW, 1);
    tk_layout_write_handlers(layout, output);
    tk_layout_write_attributes(layout, output);
    tk_buffer_close_length(output, length_position);
}

void tk_patch_write(const TkPatch *patch, TkPatchConstants constants, TkBuffer *output) {
    size_t count = (size_t)patch->code->count + 1;
    uint32_t *places = calloc(3 * count, sizeof *places);
    output->has_failed |= !places;
    if (!places)
        return;
    TkLayout layout = {patch, places, places + count, places + 2 * count, constants};
    lay_out(patch, &layout);
    write_attribute(patch, &layout, output);
    free(places);
}
