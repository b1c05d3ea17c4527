/* Locals and the operand stack. */
#include "backends/jvm/classfile/trace_plan.h"
#include "explore/machine.h"

static TkDatum *stack_of(const TkFrame *frame) {
    return frame->locals + frame->method->code.method->max_locals;
}

static void push_slot(TkMachine *machine, TkDatum datum) {
    TkFrame *frame = machine->frame;
    machine->is_lost |= frame->depth >= frame->method->code.method->max_stack;
    if (!machine->is_lost)
        stack_of(frame)[frame->depth++] = datum;
}

static TkDatum pop_slot(TkMachine *machine) {
    machine->is_lost |= machine->frame->depth == 0;
    return machine->is_lost ? (TkDatum){0} : stack_of(machine->frame)[--machine->frame->depth];
}

void tk_push(TkMachine *machine, TkDatum datum) {
    push_slot(machine, datum);
    if (tk_kind_width(datum.kind) == 2)
        push_slot(machine, (TkDatum){0});
}

TkDatum tk_pop(TkMachine *machine, char kind) {
    if (tk_kind_width(kind) == 2)
        pop_slot(machine);
    TkDatum datum = pop_slot(machine);
    machine->is_lost |= datum.kind != kind;
    return machine->is_lost ? (TkDatum){kind} : datum;
}

void tk_set_local(TkMachine *machine, guint local, TkDatum datum) {
    machine->is_lost |= local >= machine->frame->method->code.method->max_locals;
    if (!machine->is_lost)
        machine->frame->locals[local] = datum;
}

static void use_local(TkMachine *machine, TkLocalUse use) {
    machine->is_lost |= use.local >= machine->frame->method->code.method->max_locals;
    if (machine->is_lost)
        return;
    TkDatum datum = use.is_load ? machine->frame->locals[use.local] : tk_pop(machine, use.kind);
    if (use.is_load && use.is_store) {
        datum.bits = tk_bits_of_sort('I', datum.bits + use.increment);
        if (datum.formula)
            tk_datum_derive(machine, &datum,
                            tk_formula_new(machine->arena, TK_ADD, 'I', datum.formula,
                                           tk_formula_number(machine->arena, 'I', use.increment),
                                           NULL),
                            NULL);
    }
    if (use.is_store)
        tk_set_local(machine, use.local, datum);
    else
        tk_push(machine, datum);
}

/* From pop to swap: how many slots each takes, and which it puts back. The top one is 0. */
static const struct {
    guint count;
    const char *order;
} shuffles[] = {{1, ""},     {2, ""},      {1, "00"},     {2, "010"}, {3, "0210"},
                {2, "1010"}, {3, "10210"}, {4, "103210"}, {2, "01"}};

gboolean tk_run_move(TkMachine *machine, const TkOperation *operation) {
    TkLocalUse use = tk_operation_local(operation);
    if (use.is_load || use.is_store) {
        use_local(machine, use);
        return TRUE;
    }
    if (operation->opcode < TK_OP_POP || operation->opcode > TK_OP_SWAP)
        return FALSE;
    TkDatum slots[4] = {0};
    for (guint index = 0; index < shuffles[operation->opcode - TK_OP_POP].count; index++)
        slots[index] = pop_slot(machine);
    for (const char *next = shuffles[operation->opcode - TK_OP_POP].order; *next; next++)
        push_slot(machine, slots[*next - '0']);
    return TRUE;
}

guint32 tk_frame_site(const TkFrame *frame) {
    return tk_first_site(frame->method->id) + frame->index;
}

guint32 tk_visit(TkMachine *machine, guint32 site) {
    guint32 earlier =
        GPOINTER_TO_UINT(g_hash_table_lookup(machine->visits, GUINT_TO_POINTER(site)));
    g_hash_table_insert(machine->visits, GUINT_TO_POINTER(site), GUINT_TO_POINTER(earlier + 1));
    return earlier;
}
