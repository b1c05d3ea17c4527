#include "backends/native/binary/variables.h"

#include "backends/native/binary/values.h"
#include "util/numbering.h"

typedef struct {
    const TkCode *code;
    GArray *slots; /* of TkValue: the addresses at which some access starts, sorted */
    TkNumbering *variables;
    GArray *accesses;
    const guint32 *first_arc; /* see tk_flow_index_arcs() */
    guint32 block;
    const TkInstruction *instruction;
} Lifter;

static int compare_slots(gconstpointer first, gconstpointer second) {
    const TkValue *left = first;
    const TkValue *right = second;
    if (left->kind != right->kind)
        return left->kind < right->kind ? -1 : 1;
    if (left->anchor != right->anchor)
        return left->anchor < right->anchor ? -1 : 1;
    return ((gint64)left->offset > (gint64)right->offset) -
           ((gint64)left->offset < (gint64)right->offset);
}

static gboolean find_slot(const Lifter *lifter, const TkValues *values, TkValue *slot) {
    if (!lifter->instruction->reads_memory && !lifter->instruction->writes_memory)
        return FALSE;
    *slot = tk_values_address(values, &lifter->instruction->memory);
    if (slot->kind == TK_VALUE_CONSTANT)
        return tk_image_memory(lifter->code->image, slot->offset) == TK_MEMORY_VARIABLES;
    return slot->kind == TK_VALUE_STACK || slot->kind == TK_VALUE_IMPORT;
}

static void note_slot(Lifter *lifter, const TkValues *values) {
    TkValue slot;
    if (find_slot(lifter, values, &slot))
        g_array_append_val(lifter->slots, slot);
}

static void add_access(Lifter *lifter, TkAccessKind kind, guint64 key) {
    TkAccess access = {kind, lifter->block, tk_numbering_add(lifter->variables, key),
                       lifter->instruction->place};
    g_array_append_val(lifter->accesses, access);
}

static void add_registers(Lifter *lifter, TkAccessKind kind, TkRegisterSet registers) {
    for (; registers; registers &= registers - 1)
        add_access(lifter, kind, __builtin_ctzll(registers));
}

/* A wide access, such as the copy of a structure, touches every slot that starts within it. */
static void add_memory(Lifter *lifter, TkAccessKind kind, TkValue first) {
    guint position = 0;
    g_array_binary_search(lifter->slots, &first, compare_slots, &position);
    for (; position < lifter->slots->len; position++) {
        TkValue slot = g_array_index(lifter->slots, TkValue, position);
        if (slot.kind != first.kind || slot.anchor != first.anchor ||
            slot.offset - first.offset >= lifter->instruction->memory.size)
            break;
        add_access(lifter, kind, TK_REGISTERS + position);
    }
}

/* A register that points into the frame is only a way to name a slot. */
static TkRegisterSet frame_registers(const TkValues *values) {
    TkRegisterSet registers = 0;
    for (guint number = 0; number < TK_ADDRESS_REGISTERS; number++)
        registers |= values->registers[number].kind == TK_VALUE_STACK ? TK_REGISTER(number) : 0;
    return registers;
}

static void add_instruction(Lifter *lifter, const TkValues *values) {
    const TkInstruction *instruction = lifter->instruction;
    TkValue slot;
    gboolean has_slot = find_slot(lifter, values, &slot);
    TkRegisterSet frame = frame_registers(values);
    add_registers(lifter, TK_ACCESS_USE, instruction->reads & ~frame);
    gboolean stays = lifter->first_arc[lifter->block + 1] > lifter->first_arc[lifter->block];
    if (!tk_control_jumps(instruction->control) || !stays)
        add_registers(lifter, TK_ACCESS_POSSIBLE_USE, instruction->may_read & ~frame);
    if (has_slot && instruction->reads_memory)
        add_memory(lifter, TK_ACCESS_USE, slot);
    if (has_slot && instruction->writes_memory)
        add_memory(lifter, TK_ACCESS_DEFINITION, slot);
    add_registers(lifter, TK_ACCESS_CLOBBER, instruction->clobbers);
    /* A callee may return nothing, so its result says nothing about the next call's arguments. */
    add_registers(lifter,
                  instruction->control == TK_CONTROL_CALL ? TK_ACCESS_SPENT_DEFINITION
                                                          : TK_ACCESS_DEFINITION,
                  instruction->writes);
}

static void walk(Lifter *lifter, const TkValues *starts,
                 void (*visit)(Lifter *lifter, const TkValues *values)) {
    const TkCode *code = lifter->code;
    for (lifter->block = 0; lifter->block < code->blocks->len; lifter->block++) {
        TkValues values = starts[lifter->block];
        TkCodeBlock block = tk_code_block(code, lifter->block);
        for (guint32 index = block.first; index < block.end; index++) {
            lifter->instruction = tk_instruction_at(code->instructions, index);
            visit(lifter, &values);
            tk_values_step(&values, code->image, lifter->instruction);
        }
    }
}

static void sort_without_repeats(GArray *slots) {
    g_array_sort(slots, compare_slots);
    guint kept = 0;
    for (guint index = 0; index < slots->len; index++) {
        TkValue slot = g_array_index(slots, TkValue, index);
        if (kept == 0 || compare_slots(&g_array_index(slots, TkValue, kept - 1), &slot) != 0)
            g_array_index(slots, TkValue, kept++) = slot;
    }
    g_array_set_size(slots, kept);
}

TkFlow tk_variables_flow(const TkCode *code, TkFlowPlace entry) {
    g_autofree TkValues *starts = tk_values_solve(code);
    tk_values_complete(code, starts);
    g_autoptr(GArray) slots = g_array_new(FALSE, FALSE, sizeof(TkValue));
    g_autoptr(TkNumbering) variables = tk_numbering_new();
    g_autoptr(GArray) accesses = g_array_new(FALSE, FALSE, sizeof(TkAccess));
    g_autofree guint32 *first_arc = tk_flow_index_arcs(code->arcs, code->blocks->len);
    Lifter lifter = {code, slots, variables, accesses, first_arc};
    walk(&lifter, starts, note_slot);
    sort_without_repeats(slots);
    walk(&lifter, starts, add_instruction);
    return tk_flow_summarise(code->blocks->len, accesses, entry);
}
