#include "backends/jvm/classfile/plan.h"

#include "backends/jvm/classfile/descriptor.h"
#include "backends/jvm/classfile/idioms.h"

enum {
    RELATIONS_OF_INTEGERS = 3,
    COMPARED_SLOTS = 2,
};

TkRelation tk_plan_relation(uint8_t opcode) {
    return opcode >= TK_OP_IF_ACMPEQ
               ? TK_RELATION_SAME
               : (TkRelation)((opcode - TK_OP_IFEQ) / 2 % RELATIONS_OF_INTEGERS);
}

bool tk_plan_jumps_if_it_holds(uint8_t opcode) {
    return opcode >= TK_OP_IFNULL ? opcode == TK_OP_IFNULL : (opcode - TK_OP_IFEQ) % 2 == 0;
}

/* Those that have just two objects on the stack. */
static bool calls_equals(const TkBytecode *code, const TkOperation *operation) {
    uint8_t opcode = operation->opcode;
    if (opcode != TK_OP_INVOKEVIRTUAL && opcode != TK_OP_INVOKEINTERFACE &&
        opcode != TK_OP_INVOKESTATIC)
        return false;
    TkMember callee = tk_class_member(code->class, tk_operation_constant(operation));
    if (opcode == TK_OP_INVOKESTATIC)
        return tk_text_equals(callee.name, "equals") &&
               tk_text_equals(callee.descriptor, "(Ljava/lang/Object;Ljava/lang/Object;)Z");
    return tk_text_starts(callee.name, "equals") &&
           (tk_text_equals(callee.descriptor, "(Ljava/lang/Object;)Z") ||
            tk_text_equals(callee.descriptor, "(Ljava/lang/String;)Z"));
}

static TkProbe add_probe(TkPlan *plan, TkProbeKind kind, uint32_t operation) {
    TkProbe probe = {kind, operation, tk_plan_slot_count(plan)};
    tk_buffer_append(&plan->probes, &probe, sizeof probe);
    return probe;
}

static void add_slot(TkPlan *plan, TkSlotKind kind, uint32_t operation, uint32_t from,
                     uint32_t to) {
    TkSlot slot = {kind, operation, from, to};
    tk_buffer_append(&plan->slots, &slot, sizeof slot);
}

static void add_edge(TkPlan *plan, TkProbeKind kind, uint32_t operation, uint32_t from,
                     uint32_t to) {
    add_probe(plan, kind, operation);
    add_slot(plan, TK_SLOT_EDGE, operation, from, to);
}

static void add_compared(TkPlan *plan, uint32_t operation) {
    add_slot(plan, TK_SLOT_VALUES, operation, TK_NO_BLOCK, TK_NO_BLOCK);
    add_slot(plan, TK_SLOT_NEAR, operation, TK_NO_BLOCK, TK_NO_BLOCK);
}

static bool is_boolean(TkCursor descriptor) {
    size_t size = tk_cursor_left(&descriptor);
    return size > 0 && descriptor.end[-1] == 'Z' && (size == 1 || descriptor.end[-2] == ')');
}

/* Then the edge that a branch takes says all that there is to say of its operand. */
static bool gives_verdict(const TkBytecode *code, const TkOperation *operation) {
    uint8_t opcode = operation->opcode;
    if (opcode < TK_OP_GETSTATIC || opcode > TK_OP_INVOKEINTERFACE)
        return tk_is_comparison(opcode) || opcode == TK_OP_INSTANCEOF;
    TkCursor type = tk_class_member(code->class, tk_operation_constant(operation)).descriptor;
    bool is_store = opcode == TK_OP_PUTSTATIC || opcode == TK_OP_PUTFIELD;
    return !is_store && is_boolean(type);
}

static uint32_t target_block(const TkBytecode *code, const TkOperation *operation,
                             uint32_t number) {
    return code->operations[tk_bytecode_target(code, operation, number).operation].block;
}

static void add_branch(TkPlan *plan, const TkBytecode *code, uint32_t index) {
    const TkOperation *operation = &code->operations[index];
    uint32_t taken = target_block(code, operation, 0);
    uint32_t next = operation->block + 1;
    bool jumps = tk_plan_jumps_if_it_holds(operation->opcode);
    add_probe(plan, TK_PROBE_BRANCH, index);
    add_slot(plan, TK_SLOT_EDGE, index, operation->block, jumps ? next : taken);
    add_slot(plan, TK_SLOT_EDGE, index, operation->block, jumps ? taken : next);
    if (tk_plan_relation(operation->opcode) != TK_RELATION_SAME &&
        (index == 0 || !gives_verdict(code, operation - 1))) {
        add_probe(plan, TK_PROBE_INTEGERS, index);
        add_compared(plan, index);
    }
}

uint32_t tk_plan_case_slot(const TkPlan *plan, const TkProbe *probe, uint32_t block) {
    uint32_t slot = probe->slot + COMPARED_SLOTS;
    while (slot < tk_plan_slot_count(plan) && tk_plan_slot(plan, slot)->to != block)
        slot++;
    return slot - probe->slot;
}

static void add_switch(TkPlan *plan, const TkBytecode *code, uint32_t index) {
    const TkOperation *operation = &code->operations[index];
    TkProbe probe = add_probe(plan, TK_PROBE_SWITCH, index);
    add_compared(plan, index);
    for (uint32_t number = 0; number < tk_bytecode_target_count(operation); number++) {
        uint32_t block = target_block(code, operation, number);
        if (probe.slot + tk_plan_case_slot(plan, &probe, block) == tk_plan_slot_count(plan))
            add_slot(plan, TK_SLOT_EDGE, index, operation->block, block);
    }
}

static void add_return(TkPlan *plan, const TkBytecode *code, uint32_t index) {
    const TkOperation *operation = &code->operations[index];
    bool is_object = operation->opcode == TK_OP_ARETURN;
    if (!is_object && !is_boolean(code->method->descriptor)) {
        add_edge(plan, TK_PROBE_BEFORE, index, operation->block, TK_NO_BLOCK);
        return;
    }
    add_probe(plan, TK_PROBE_RESULT, index);
    TkSlot slot = {TK_SLOT_EDGE, index, operation->block, TK_NO_BLOCK,
                   is_object ? TK_RESULT_OTHER : TK_RESULT_TRUE};
    tk_buffer_append(&plan->slots, &slot, sizeof slot);
    slot.result = is_object ? TK_RESULT_NULL : TK_RESULT_FALSE;
    tk_buffer_append(&plan->slots, &slot, sizeof slot);
}

/* A probe that overflowed the stack where a handler covers itself would be caught there for ever.
 */
static bool counts_handler(const TkOperation *operation) {
    if (operation->handles_itself)
        return false;
    while (!operation->starts_block && operation[-1].handles_itself)
        operation--;
    return operation->is_handler;
}

static void add_operation(TkPlan *plan, const TkBytecode *code, uint32_t index) {
    const TkOperation *operation = &code->operations[index];
    if (counts_handler(operation))
        add_edge(plan, TK_PROBE_BEFORE, index, TK_NO_BLOCK, operation->block);
    if (tk_is_comparison(operation->opcode) || calls_equals(code, operation)) {
        add_probe(plan, tk_is_comparison(operation->opcode) ? TK_PROBE_COMPARISON : TK_PROBE_EQUALS,
                  index);
        add_compared(plan, index);
    }
    if (operation->ending == TK_ENDING_BRANCH)
        add_branch(plan, code, index);
    else if (operation->ending == TK_ENDING_SWITCH)
        add_switch(plan, code, index);
    else if (operation->ending == TK_ENDING_JUMP)
        add_edge(plan, TK_PROBE_BEFORE, index, operation->block, target_block(code, operation, 0));
    else if (operation->ending == TK_ENDING_RETURN)
        add_return(plan, code, index);
    else if (operation->ending == TK_ENDING_NONE && operation[1].starts_block)
        add_edge(plan, TK_PROBE_AFTER, index, operation->block, operation->block + 1);
}

static void add_kinds(TkPlan *plan, TkCursor type, uint32_t local) {
    TkSlot slot = {TK_SLOT_KINDS, 0, TK_NO_BLOCK, TK_NO_BLOCK, .type = type, .local = local};
    tk_buffer_append(&plan->slots, &slot, sizeof slot);
}

/* A constructor's object cannot be used yet. */
static bool has_telling_receiver(const TkClass *class, const TkJavaMethod *method) {
    bool has_one_class = class->access & TK_CLASS_FINAL && !(class->access & TK_CLASS_ENUM);
    return !has_one_class && !(method->access & TK_METHOD_STATIC) &&
           !tk_text_equals(method->name, "<init>");
}

static void add_parameters(TkPlan *plan, const TkClass *class, const TkJavaMethod *method) {
    uint32_t local = !(method->access & TK_METHOD_STATIC);
    if (has_telling_receiver(class, method)) {
        add_probe(plan, TK_PROBE_PARAMETER, 0);
        add_kinds(plan, tk_cursor_of("Ljava/lang/Object;"), 0);
    }
    TkCursor descriptor = method->descriptor;
    for (TkCursor type; type = tk_descriptor_next(&descriptor), tk_cursor_left(&type) > 0;) {
        add_probe(plan, TK_PROBE_PARAMETER, 0);
        add_kinds(plan, type, local);
        local += tk_kind_width(tk_descriptor_kind(type));
    }
}

/* True and false are arcs already. */
static void add_results(TkPlan *plan, const TkBytecode *code) {
    TkCursor type = tk_descriptor_result(code->method->descriptor);
    if (tk_descriptor_letter(type) == 'V' || tk_descriptor_letter(type) == 'Z')
        return;
    for (uint32_t index = 0; index < code->count; index++) {
        if (code->operations[index].ending == TK_ENDING_RETURN)
            add_probe(plan, TK_PROBE_RETURNED, index);
    }
    add_kinds(plan, type, TK_NO_LOCAL);
}

bool tk_plan_make(const TkBytecode *code, TkPlan *plan) {
    *plan = (TkPlan){0};
    add_edge(plan, TK_PROBE_ENTRY, 0, TK_NO_BLOCK, 0);
    for (uint32_t index = 0; index < code->count; index++)
        add_operation(plan, code, index);
    if (!tk_method_is_generated(code->class, code->method)) {
        add_parameters(plan, code->class, code->method);
        add_results(plan, code);
    }
    return !plan->probes.has_failed && !plan->slots.has_failed;
}

void tk_plan_clear(TkPlan *plan) {
    tk_buffer_clear(&plan->probes);
    tk_buffer_clear(&plan->slots);
}
