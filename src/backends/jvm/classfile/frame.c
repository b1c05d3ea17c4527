#include "backends/jvm/classfile/frame.h"

#include "backends/jvm/classfile/descriptor.h"

#include <stdlib.h>

/* For each opcode, twenty a line: the slots that it pops, and the type that it pushes, if any. A
 * dash stands for what depends on more than the opcode. */
static const char popped_slots[] = "000000000000000000--"
                                   "--------------------"
                                   "------2222-222------"
                                   "-------------------3"
                                   "434333312-------2424"
                                   "24242424242424241212"
                                   "232323242424-1112221"
                                   "11222111422441111112"
                                   "222222200011121210--"
                                   "-------011111111--11"
                                   "00";
static const char pushed_types[] = " NIIIIIIIJJFFFDDII--"
                                   "--------------------"
                                   "------IJFD-III------"
                                   "------------------- "
                                   "         -------IJFD"
                                   "IJFDIJFDIJFDIJFDIJFD"
                                   "IJIJIJIJIJIJ-JFDIFDI"
                                   "JDIJFIIIIIIII       "
                                   "                  --"
                                   "----------I -I  --  "
                                   "  ";

bool tk_types_equal(TkType first, TkType second) {
    return first.tag == second.tag && first.offset == second.offset &&
           first.is_array == second.is_array && tk_texts_equal(first.name, second.name);
}

static TkType object_of(TkCursor name) {
    return (TkType){TK_TYPE_OBJECT, .name = name};
}

static TkType type_of_kind(char kind) {
    static const char kinds[] = " IFDJN";
    const char *found = strchr(kinds, kind);
    return (TkType){found ? (TkTypeTag)(found - kinds) : TK_TYPE_TOP};
}

/* TK_TYPE_TOP for none. */
static TkType type_of_descriptor(TkCursor type) {
    char letter = tk_descriptor_letter(type);
    if (letter == 'L' && tk_cursor_left(&type) > 2)
        return object_of((TkCursor){type.next + 1, type.end - 1});
    return letter == '[' ? object_of(type) : type_of_kind(tk_descriptor_kind(type));
}

static void add(TkFrame *frame, TkTypes *types, TkType type) {
    frame->has_failed |= types->count + tk_type_width(type) > types->capacity;
    for (unsigned half = 0; half < tk_type_width(type) && !frame->has_failed; half++)
        types->slots[types->count++] = half == 0 ? type : (TkType){0};
}

static void push(TkFrame *frame, TkType type) {
    if (type.tag != TK_TYPE_TOP)
        add(frame, &frame->stack, type);
}

static void pop(TkFrame *frame, uint32_t count) {
    frame->has_failed |= count > frame->stack.count;
    frame->stack.count -= frame->has_failed ? 0 : count;
}

TkType tk_frame_peek(const TkFrame *frame, uint32_t depth) {
    return depth < frame->stack.count ? frame->stack.slots[frame->stack.count - 1 - depth]
                                      : (TkType){0};
}

static TkTypes new_types(TkFrame *frame, uint32_t capacity) {
    TkType *slots = calloc(capacity + 1, sizeof *slots);
    frame->has_failed |= !slots;
    return (TkTypes){slots, 0, slots ? capacity : 0};
}

static void take_stated_locals(TkFrame *frame) {
    frame->locals.count = frame->locals.capacity;
    for (uint32_t index = 0; index < frame->locals.count; index++)
        frame->locals.slots[index] =
            index < frame->stated_locals.count ? frame->stated_locals.slots[index] : (TkType){0};
}

static bool has_jumps(const TkBytecode *code) {
    bool has = tk_cursor_left(&code->method->handlers) > 0;
    for (uint32_t index = 0; !has && index < code->count; index++)
        has = tk_bytecode_target_count(&code->operations[index]) > 0;
    return has;
}

TkFrame tk_frame_start(const TkBytecode *code) {
    const TkJavaMethod *method = code->method;
    TkFrame frame = {code, .table = tk_code_attribute(code->class, method, "StackMapTable"),
                     .stated_offset = -1};
    frame.is_known = tk_cursor_number(&frame.table, 2) > 0 || !has_jumps(code);
    frame.table.has_failed = false;
    frame.locals = new_types(&frame, method->max_locals);
    frame.stated_locals = new_types(&frame, method->max_locals);
    frame.stack = new_types(&frame, method->max_stack);
    if (tk_text_equals(method->name, "<init>"))
        add(&frame, &frame.stated_locals, (TkType){TK_TYPE_UNINITIALISED_THIS});
    else if (!(method->access & TK_METHOD_STATIC))
        add(&frame, &frame.stated_locals, object_of(code->class->name));
    TkCursor descriptor = method->descriptor;
    for (TkCursor type; type = tk_descriptor_next(&descriptor), tk_cursor_left(&type) > 0;)
        add(&frame, &frame.stated_locals, type_of_descriptor(type));
    take_stated_locals(&frame);
    return frame;
}

void tk_frame_clear(TkFrame *frame) {
    free(frame->locals.slots);
    free(frame->stated_locals.slots);
    free(frame->stack.slots);
    *frame = (TkFrame){0};
}

static void read_types(TkFrame *frame, TkTypes *types, size_t count) {
    for (; count > 0 && !frame->has_failed; count--) {
        TkType type = {tk_cursor_number(&frame->table, 1)};
        if (type.tag == TK_TYPE_OBJECT)
            type.name = tk_class_read_name(frame->code->class, &frame->table);
        else if (type.tag == TK_TYPE_UNINITIALISED)
            type.offset = tk_cursor_number(&frame->table, 2);
        frame->has_failed |= type.tag > TK_TYPE_UNINITIALISED || frame->table.has_failed;
        add(frame, types, type);
    }
}

static void chop(TkTypes *locals, size_t count) {
    for (; count > 0 && locals->count > 0; count--)
        locals->count -= locals->count > 1 ? tk_type_width(locals->slots[locals->count - 2]) : 1;
}

uint8_t tk_frame_read_kind(TkCursor *table, int64_t *offset) {
    uint8_t kind = tk_cursor_number(table, 1);
    bool is_short = kind < TK_FRAME_RESERVED;
    *offset +=
        1 + (is_short ? kind % TK_FRAME_SAME_WITH_ITEM : (int64_t)tk_cursor_number(table, 2));
    table->has_failed |= !is_short && kind < TK_FRAME_SAME_WITH_ITEM_EXTENDED;
    if (!is_short)
        return kind;
    return kind < TK_FRAME_SAME_WITH_ITEM ? TK_FRAME_SAME_EXTENDED
                                          : TK_FRAME_SAME_WITH_ITEM_EXTENDED;
}

static void read_stated_frame(TkFrame *frame) {
    uint8_t kind = tk_frame_read_kind(&frame->table, &frame->stated_offset);
    frame->stack.count = 0;
    if (kind == TK_FRAME_FULL) {
        frame->stated_locals.count = 0;
        read_types(frame, &frame->stated_locals, tk_cursor_number(&frame->table, 2));
        read_types(frame, &frame->stack, tk_cursor_number(&frame->table, 2));
    } else if (kind == TK_FRAME_SAME_WITH_ITEM_EXTENDED) {
        read_types(frame, &frame->stack, 1);
    } else if (kind > TK_FRAME_SAME_EXTENDED) {
        read_types(frame, &frame->stated_locals, kind - TK_FRAME_SAME_EXTENDED);
    } else {
        chop(&frame->stated_locals, TK_FRAME_SAME_EXTENDED - kind);
    }
    frame->has_failed |= frame->table.has_failed;
    take_stated_locals(frame);
}

void tk_frame_arrive(TkFrame *frame, const TkOperation *operation) {
    TkCursor ahead = frame->table;
    int64_t offset = frame->stated_offset;
    tk_frame_read_kind(&ahead, &offset);
    frame->is_stated = !frame->has_failed && !ahead.has_failed && offset == operation->offset;
    if (frame->is_stated)
        read_stated_frame(frame);
}

static void store(TkFrame *frame, TkLocalUse use) {
    unsigned width = tk_kind_width(use.kind);
    TkType type = tk_frame_peek(frame, width - 1);
    pop(frame, width);
    TkType *slot = &frame->locals.slots[use.local];
    if (use.local > 0 && tk_type_width(slot[-1]) == 2)
        slot[-1] = (TkType){0};
    slot[width - 1] = (TkType){0};
    slot[0] = type;
}

static void use_local(TkFrame *frame, TkLocalUse use) {
    frame->has_failed |= use.local + tk_kind_width(use.kind) > frame->locals.count;
    if (frame->has_failed || use.is_load == use.is_store)
        return;
    if (use.is_load)
        push(frame, frame->locals.slots[use.local]);
    else
        store(frame, use);
}

/* dup and its kin copy the top slots to below some more. */
static void duplicate(TkFrame *frame, uint32_t copied, uint32_t passed) {
    TkTypes *stack = &frame->stack;
    frame->has_failed |= copied + passed > stack->count || stack->count + copied > stack->capacity;
    if (frame->has_failed)
        return;
    TkType *lowest = stack->slots + stack->count - copied - passed;
    memmove(lowest + copied, lowest, (copied + passed) * sizeof *lowest);
    memcpy(lowest, lowest + copied + passed, copied * sizeof *lowest);
    stack->count += copied;
}

static TkType type_of_constant(const TkClass *class, uint16_t index) {
    static const char *const descriptors[] = {
        [TK_CONSTANT_INTEGER] = "I",
        [TK_CONSTANT_FLOAT] = "F",
        [TK_CONSTANT_LONG] = "J",
        [TK_CONSTANT_DOUBLE] = "D",
        [TK_CONSTANT_CLASS] = "Ljava/lang/Class;",
        [TK_CONSTANT_STRING] = "Ljava/lang/String;",
        [TK_CONSTANT_METHOD_HANDLE] = "Ljava/lang/invoke/MethodHandle;",
        [TK_CONSTANT_METHOD_TYPE] = "Ljava/lang/invoke/MethodType;"};
    uint8_t tag = tk_class_constant(class, index).tag;
    return type_of_descriptor(tag <= TK_CONSTANT_METHOD_TYPE && descriptors[tag]
                                  ? tk_cursor_of(descriptors[tag])
                                  : tk_class_member(class, index).descriptor);
}

static TkType element_of(TkType array) {
    if (array.tag != TK_TYPE_OBJECT)
        return array;
    if (array.is_array)
        return object_of(array.name);
    tk_cursor_take(&array.name, 1);
    return type_of_descriptor(array.name);
}

static TkCursor class_named_by(const TkFrame *frame, const TkOperation *operation) {
    TkCursor operands = operation->operands;
    return tk_class_read_name(frame->code->class, &operands);
}

static void initialise(TkFrame *frame, TkType blank, TkCursor owner) {
    TkType made = object_of(blank.tag == TK_TYPE_UNINITIALISED ? owner : frame->code->class->name);
    TkTypes *lists[] = {&frame->locals, &frame->stack};
    for (size_t list = 0; list < 2; list++) {
        for (uint32_t index = 0; index < lists[list]->count; index++) {
            if (tk_types_equal(lists[list]->slots[index], blank))
                lists[list]->slots[index] = made;
        }
    }
}

static void use_member(TkFrame *frame, const TkOperation *operation) {
    uint8_t opcode = operation->opcode;
    TkMember member = tk_class_member(frame->code->class, tk_operation_constant(operation));
    if (!tk_is_call(opcode)) {
        TkType type = type_of_descriptor(member.descriptor);
        bool is_store = opcode == TK_OP_PUTSTATIC || opcode == TK_OP_PUTFIELD;
        pop(frame, (is_store ? tk_type_width(type) : 0) + (opcode >= TK_OP_GETFIELD));
        push(frame, is_store ? (TkType){0} : type);
        return;
    }
    pop(frame, tk_descriptor_width(member.descriptor));
    TkType receiver = tk_frame_peek(frame, 0);
    pop(frame, tk_has_receiver(opcode));
    if (tk_text_equals(member.name, "<init>"))
        initialise(frame, receiver, member.owner);
    push(frame, type_of_descriptor(tk_descriptor_result(member.descriptor)));
}

/* For an operation that makes an object, or gives one another type. */
static TkType type_made_by(const TkFrame *frame, const TkOperation *operation) {
    static const char arrays[] = "[Z[C[F[D[B[S[I[J";
    const size_t first_code = 4;
    if (operation->opcode == TK_OP_NEW)
        return (TkType){TK_TYPE_UNINITIALISED, operation->offset};
    if (operation->opcode != TK_OP_NEWARRAY)
        return (TkType){TK_TYPE_OBJECT, .is_array = operation->opcode == TK_OP_ANEWARRAY,
                        .name = class_named_by(frame, operation)};
    size_t position = 2 * (*operation->operands.next - first_code) % strlen(arrays);
    return object_of(tk_cursor((const uint8_t *)arrays + position, 2));
}

void tk_frame_run(TkFrame *frame, const TkOperation *operation) {
    uint8_t opcode = operation->opcode;
    TkLocalUse use = tk_operation_local(operation);
    if (!frame->is_known || frame->has_failed)
        return;
    if (use.is_load || use.is_store) {
        use_local(frame, use);
    } else if (opcode >= TK_OP_LDC && opcode <= TK_OP_LDC2_W) {
        push(frame, type_of_constant(frame->code->class, tk_operation_constant(operation)));
    } else if (opcode >= TK_OP_DUP && opcode < TK_OP_SWAP) {
        duplicate(frame, 1 + (opcode - TK_OP_DUP) / 3, (opcode - TK_OP_DUP) % 3);
    } else if (opcode == TK_OP_SWAP || opcode == TK_OP_AALOAD) {
        TkType upper = tk_frame_peek(frame, 0);
        TkType lower = tk_frame_peek(frame, 1);
        pop(frame, 2);
        push(frame, opcode == TK_OP_SWAP ? upper : (TkType){0});
        push(frame, opcode == TK_OP_SWAP ? lower : element_of(lower));
    } else if (opcode >= TK_OP_GETSTATIC && opcode <= TK_OP_INVOKEDYNAMIC) {
        use_member(frame, operation);
    } else if (opcode == TK_OP_WIDE) {
        frame->has_failed = true;
    } else {
        pop(frame, opcode == TK_OP_MULTIANEWARRAY ? operation->operands.end[-1]
                                                  : (uint32_t)(popped_slots[opcode] - '0'));
        push(frame, pushed_types[opcode] == '-' ? type_made_by(frame, operation)
                                                : type_of_kind(pushed_types[opcode]));
    }
}
