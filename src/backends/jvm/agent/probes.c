#include "backends/jvm/agent/probes.h"

#include "backends/jvm/classfile/descriptor.h"

#include <stdlib.h>

#define OBJECTS "(Ljava/lang/Object;Ljava/lang/Object;I)V"

enum {
    CHARACTERS_OF_CASE = 3
};

static const char *const relations[] = {[TK_RELATION_EQUAL] = "equal(III)V",
                                        [TK_RELATION_LESS] = "less(III)V",
                                        [TK_RELATION_GREATER] = "greater(III)V",
                                        [TK_RELATION_SAME] = ("same" OBJECTS)};
/* In the order of their opcodes. */
static const char *const comparisons[] = {"lcmp(JJI)I", "fcmpl(FFI)I", "fcmpg(FFI)I", "dcmpl(DDI)I",
                                          "dcmpg(DDI)I"};

/* A string with three characters for the default and for each case: the two halves of its key, and
 * its slot. Returns 0 if that cannot be. */
static uint16_t add_cases(TkEditor *editor, const TkBytecode *code, const TkPlan *plan,
                          const TkProbe *probe) {
    const TkOperation *operation = &code->operations[probe->operation];
    size_t count = tk_bytecode_target_count(operation);
    uint16_t *characters = calloc(count, CHARACTERS_OF_CASE * sizeof *characters);
    if (!characters)
        return 0;
    for (uint32_t number = 0; number < count; number++) {
        TkTarget target = tk_bytecode_target(code, operation, number);
        uint16_t *row = characters + (size_t)CHARACTERS_OF_CASE * number;
        row[0] = (uint32_t)target.key >> 16;
        row[1] = (uint16_t)target.key;
        row[2] = tk_plan_case_slot(plan, probe, code->operations[target.operation].block);
    }
    uint16_t string = tk_editor_add_characters(editor, characters, CHARACTERS_OF_CASE * count);
    free(characters);
    return string;
}

/* Emits what comes before the slot, and returns the method to call. */
static const char *prepare(TkCaller *caller, const TkPlan *plan, const TkProbe *probe,
                           TkPatch *patch) {
    TkInsertion *insertion = &patch->insertions[probe->operation];
    uint8_t opcode = patch->code->operations[probe->operation].opcode;
    switch (probe->kind) {
    case TK_PROBE_BRANCH:
        tk_emit_operands(&insertion->before, opcode);
        return relations[tk_plan_relation(opcode)];
    case TK_PROBE_RESULT:
        tk_emit_operands(&insertion->before, opcode == TK_OP_ARETURN ? TK_OP_IFNULL : TK_OP_IFEQ);
        return relations[opcode == TK_OP_ARETURN ? TK_RELATION_SAME : TK_RELATION_EQUAL];
    case TK_PROBE_INTEGERS:
        tk_emit_operands(&insertion->before, opcode);
        return "icmp(III)V";
    case TK_PROBE_SWITCH:
        tk_buffer_number(&insertion->before, TK_OP_DUP, 1);
        tk_emit_constant(&insertion->before, add_cases(caller->editor, patch->code, plan, probe));
        return "select(ILjava/lang/String;I)V";
    case TK_PROBE_COMPARISON:
        insertion->is_dropped = true; /* no instruction copies two longs */
        return comparisons[opcode - TK_OP_LCMP];
    case TK_PROBE_EQUALS:
        tk_buffer_number(&insertion->before, TK_OP_DUP2, 1);
        return "strings" OBJECTS;
    default:
        return probe->kind == TK_PROBE_ENTRY ? "enter(I)V" : "hit(I)V";
    }
}

static void insert_kinds(TkCaller *caller, const TkSlot *slot, uint32_t number, TkBuffer *code) {
    static const char *const signatures[] = {"integer(II)V", "integer(JI)V", "real(FI)V",
                                             "real(DI)V", "object(Ljava/lang/Object;I)V"};
    char kind = tk_descriptor_kind(slot->type);
    if (slot->local == TK_NO_LOCAL)
        tk_buffer_number(code, tk_kind_width(kind) == 2 ? TK_OP_DUP2 : TK_OP_DUP, 1);
    else
        tk_emit_local(code, TK_OP_ILOAD, kind, slot->local);
    tk_emit_constant(code, tk_editor_add_integer(caller->editor, number));
    tk_emit_call(caller, code, TK_KINDS_CLASS,
                 tk_descriptor_letter(slot->type) == 'C' ? "character(II)V"
                                                         : signatures[tk_kind_position(kind)]);
}

void tk_probes_insert(TkCaller *caller, const TkPlan *plan, uint32_t first_slot, TkPatch *patch) {
    patch->extra_stack = TK_PROBE_STACK;
    for (uint32_t index = 0; index < patch->code->count; index++) {
        if (tk_bytecode_turns_loop(patch->code, index))
            tk_emit_call(caller, &patch->insertions[index].before, TK_PROBE_CLASS, "step()V");
    }
    for (uint32_t index = 0; index < tk_plan_probe_count(plan); index++) {
        const TkProbe *probe = tk_plan_probe(plan, index);
        TkInsertion *insertion = &patch->insertions[probe->operation];
        TkBuffer *code = probe->kind == TK_PROBE_AFTER ? &insertion->after : &insertion->before;
        if (probe->kind == TK_PROBE_ENTRY || probe->kind == TK_PROBE_PARAMETER)
            code = &patch->prologue;
        if (probe->kind >= TK_PROBE_PARAMETER) {
            insert_kinds(caller, tk_plan_slot(plan, probe->slot), first_slot + probe->slot, code);
            continue;
        }
        const char *signature = prepare(caller, plan, probe, patch);
        tk_emit_constant(code, tk_editor_add_integer(caller->editor, first_slot + probe->slot));
        tk_emit_call(caller, code, TK_PROBE_CLASS, signature);
    }
}

void tk_probes_mute(TkCaller *caller, TkPatch *patch) {
    tk_emit_call(caller, &patch->prologue, TK_PROBE_CLASS, "mute()V");
    tk_emit_at_exits(caller, patch, TK_PROBE_CLASS, "unmute()V");
}
