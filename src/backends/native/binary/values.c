#include "backends/native/binary/values.h"

static const TkValue unknown;

static TkValue value_of(const TkValues *values, guint8 number) {
    if (number == TK_NO_REGISTER)
        return (TkValue){TK_VALUE_CONSTANT};
    return number < TK_ADDRESS_REGISTERS ? values->registers[number] : unknown;
}

static TkValue moved(TkValue value, guint64 distance) {
    value.offset += distance;
    return value.kind == TK_VALUE_UNKNOWN ? unknown : value;
}

TkValue tk_values_address(const TkValues *values, const TkExpression *expression) {
    TkValue base = value_of(values, expression->base);
    TkValue index = value_of(values, expression->index);
    if (index.kind == TK_VALUE_CONSTANT)
        return moved(base, index.offset * expression->scale + expression->displacement);
    if (base.kind == TK_VALUE_CONSTANT && expression->scale == 1)
        return moved(index, base.offset + expression->displacement);
    return unknown;
}

/* An index counts as unknown even while it seems constant, for the arcs that would change it are
 * the very ones that the table gives. */
static TkValue load(const TkValues *values, const TkImage *image, const TkExpression *expression) {
    TkValue start = value_of(values, expression->base);
    if (start.kind != TK_VALUE_CONSTANT && expression->scale == 1)
        start = value_of(values, expression->index);
    if (start.kind != TK_VALUE_CONSTANT)
        return unknown;
    guint64 address = start.offset + expression->displacement;
    TkMemoryKind kind = tk_image_memory(image, address);
    if (expression->index == TK_NO_REGISTER)
        return kind == TK_MEMORY_IMPORTS ? (TkValue){TK_VALUE_IMPORT, 0, address} : unknown;
    return kind == TK_MEMORY_CONSTANTS ? (TkValue){TK_VALUE_TABLE_ENTRY, expression->size, address}
                                       : unknown;
}

TkValue tk_values_evaluate(const TkValues *values, const TkImage *image,
                           const TkExpression *expression) {
    return expression->size > 0 ? load(values, image, expression)
                                : tk_values_address(values, expression);
}

void tk_values_step(TkValues *values, const TkImage *image, const TkInstruction *instruction) {
    gboolean assigns = instruction->assigned < TK_ADDRESS_REGISTERS;
    TkValue result = assigns ? tk_values_evaluate(values, image, &instruction->value) : unknown;
    TkRegisterSet changed =
        (instruction->writes | instruction->clobbers) & (TK_REGISTER(TK_ADDRESS_REGISTERS) - 1);
    for (; changed; changed &= changed - 1)
        values->registers[__builtin_ctzll(changed)] = unknown;
    if (assigns)
        values->registers[instruction->assigned] = result;
    TkValue *stack = &values->registers[image->instruction_set->stack_pointer];
    if (stack->kind != TK_VALUE_STACK)
        *stack = (TkValue){TK_VALUE_STACK, 0, instruction->address};
}

static TkValues values_after(const TkCode *code, const TkValues *starts, guint32 block) {
    TkValues values = starts[block];
    for (guint32 index = tk_code_block(code, block).first; index < tk_code_block(code, block).end;
         index++)
        tk_values_step(&values, code->image, tk_instruction_at(code->instructions, index));
    return values;
}

/* Returns whether `values` changed. Code that uses the stack pointer has it at one height on every
 * way in, so a second height comes from an arc past a call that never returns. */
static gboolean meet(TkValues *values, const TkValues *arriving, guint8 stack_pointer) {
    gboolean has_changed = !values->is_reached;
    if (!values->is_reached)
        *values = *arriving;
    for (guint number = 0; number < TK_ADDRESS_REGISTERS; number++) {
        TkValue *own = &values->registers[number];
        const TkValue *other = &arriving->registers[number];
        if (own->kind == TK_VALUE_UNKNOWN || number == stack_pointer ||
            (own->kind == other->kind && own->anchor == other->anchor &&
             own->offset == other->offset))
            continue;
        *own = unknown;
        has_changed = TRUE;
    }
    return has_changed;
}

typedef struct {
    const TkCode *code;
    TkValues *starts;
    const guint32 *first_arc;
    const gboolean *is_settled; /* for each block, or NULL */
} Propagation;

static void propagate(const Propagation *propagation, guint32 origin) {
    const TkCode *code = propagation->code;
    GQueue queue = G_QUEUE_INIT;
    g_queue_push_tail(&queue, GUINT_TO_POINTER(origin));
    while (queue.length > 0) {
        guint32 block = GPOINTER_TO_UINT(g_queue_pop_head(&queue));
        TkValues after = values_after(code, propagation->starts, block);
        for (guint32 arc = propagation->first_arc[block]; arc < propagation->first_arc[block + 1];
             arc++) {
            guint32 next = g_array_index(code->arcs, TkFlowArc, arc).to;
            if (!(propagation->is_settled && propagation->is_settled[next]) &&
                meet(&propagation->starts[next], &after,
                     code->image->instruction_set->stack_pointer))
                g_queue_push_tail(&queue, GUINT_TO_POINTER(next));
        }
    }
}

TkValues *tk_values_solve(const TkCode *code) {
    TkValues *starts = g_new0(TkValues, code->blocks->len);
    g_autofree guint32 *first_arc = tk_flow_index_arcs(code->arcs, code->blocks->len);
    starts[0].is_reached = TRUE;
    starts[0].registers[code->image->instruction_set->stack_pointer].kind = TK_VALUE_STACK;
    propagate(&(Propagation){code, starts, first_arc}, 0);
    return starts;
}

void tk_values_complete(const TkCode *code, TkValues *starts) {
    TkValues frame = values_after(code, starts, 0);
    for (guint number = 0; number < TK_ADDRESS_REGISTERS; number++) {
        if (frame.registers[number].kind != TK_VALUE_STACK)
            frame.registers[number] = unknown;
    }
    g_autofree guint32 *first_arc = tk_flow_index_arcs(code->arcs, code->blocks->len);
    g_autofree gboolean *is_settled = g_new(gboolean, code->blocks->len);
    for (guint32 block = 0; block < code->blocks->len; block++)
        is_settled[block] = starts[block].is_reached;
    for (guint32 block = 0; block < code->blocks->len; block++) {
        if (starts[block].is_reached)
            continue;
        starts[block] = frame;
        propagate(&(Propagation){code, starts, first_arc, is_settled}, block);
    }
}
