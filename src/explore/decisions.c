/* The path condition. */
#include "explore/machine.h"

enum {
    MOST_DECISIONS = 1000,
    MOST_VALUES = 64, /* that are tried one by one */
};

static void add_decision(TkMachine *machine, TkDecision decision) {
    TkReplay *result = machine->result;
    const TkFormula *condition = decision.sides[decision.taken];
    if (!tk_is_symbolic(condition) || result->is_too_deep ||
        g_hash_table_contains(machine->conditions, &condition->hash))
        return;
    decision.site = tk_frame_site(machine->frame);
    decision.unknown_count = result->unknowns->len;
    decision.is_soft = machine->frame->is_opaque;
    gboolean has_other_side = FALSE;
    for (guint side = 0; side < decision.side_count; side++) {
        if (side != decision.taken && decision.is_soft)
            decision.sides[side] = NULL;
        has_other_side |= side != decision.taken && decision.sides[side];
    }
    machine->tried_count += has_other_side;
    gboolean is_full = result->decisions->len >= MOST_DECISIONS;
    result->is_too_deep =
        machine->tried_count > machine->options->depth || (is_full && !decision.is_soft);
    if (result->is_too_deep || is_full)
        return;
    if (!decision.is_soft && !decision.is_guess)
        g_hash_table_add(machine->conditions, (gpointer)&condition->hash);
    g_array_append_val(result->decisions, decision);
}

void tk_decide(TkMachine *machine, const TkFormula *condition, gboolean holds, TkTrial trial) {
    if (!tk_is_symbolic(condition))
        return;
    const TkFormula **sides = TK_ARENA_NEW(machine->arena, const TkFormula *, 2);
    sides[1] = condition;
    if (!holds || trial == TK_TRY_BOTH)
        sides[0] = tk_formula_test(machine->arena, TK_NOT, condition, NULL);
    add_decision(machine, (TkDecision){.taken = holds != 0,
                                       .side_count = 2,
                                       .sides = sides,
                                       .is_guess = trial == TK_TRY_GUESS});
}

gboolean tk_decide_dereference(TkMachine *machine, TkDatum datum) {
    if (datum.unknown)
        tk_decide(machine, tk_presence_formula(machine, datum), datum.object != NULL,
                  datum.unknown->is_fixture ? TK_TRY_BOTH : TK_TRY_TRUE);
    return datum.object != NULL;
}

static const TkFormula *equals_number(TkMachine *machine, const TkFormula *number, guint64 bits) {
    return tk_formula_test(machine->arena, TK_EQUAL, number,
                           tk_formula_number(machine->arena, 'I', bits));
}

void tk_decide_value(TkMachine *machine, const TkFormula *number, guint64 bits, guint count) {
    if (!tk_is_symbolic(number) || bits >= count)
        return;
    gboolean tries_all = count <= MOST_VALUES;
    TkDecision decision = {.taken = tries_all ? bits : 0, .side_count = tries_all ? count : 1};
    decision.sides = TK_ARENA_NEW(machine->arena, const TkFormula *, decision.side_count);
    for (guint side = 0; side < decision.side_count; side++)
        decision.sides[side] = equals_number(machine, number, tries_all ? side : bits);
    if (!tries_all)
        tk_note_unmodelled(machine, "an index into a long array");
    add_decision(machine, decision);
}

/* javac switches on a string's hash, and then compares it with each literal of that hash. */
static const TkFormula *equals_literals(TkMachine *machine, const TkFormula *text, guint32 index) {
    const TkBytecode *code = &machine->frame->method->code;
    const TkFormula *any = NULL;
    while (index + 3 < code->count && code->operations[index + 3].opcode == TK_OP_IFEQ &&
           tk_operation_local(&code->operations[index]).is_load &&
           g_str_equal(tk_loaded_reference(machine->frame->method, index + 2)->name, "equals")) {
        TkConstant literal =
            tk_class_constant(code->class, tk_operation_constant(&code->operations[index + 1]));
        if (literal.tag != TK_CONSTANT_STRING)
            break;
        TkSplice *splice = tk_splice_new(machine);
        for (TkCursor bytes = tk_class_read_text(code->class, &literal.body);
             tk_cursor_left(&bytes) > 0;)
            tk_splice_add_unit(splice, tk_text_read_unit(&bytes));
        const TkFormula *own =
            tk_formula_test(machine->arena, TK_EQUAL, text, tk_splice_formula(machine, splice));
        any = any ? tk_formula_test(machine->arena, TK_OR, any, own) : own;
        guint32 next = tk_bytecode_target(code, &code->operations[index + 3], 0).operation;
        index = next > index ? next : code->count;
    }
    return any;
}

static const TkFormula *case_formula(TkMachine *machine, const TkFormula *key, TkTarget target) {
    return key->action == TK_HASH ? equals_literals(machine, key->operands[0], target.operation)
                                  : equals_number(machine, key, target.key);
}

/* Each place that it leads to is one side, which has the number of its first case. */
static void decide_switch(TkMachine *machine, const TkFormula *key, guint32 chosen) {
    const TkBytecode *code = &machine->frame->method->code;
    const TkOperation *operation = tk_frame_operation(machine->frame);
    TkArena *arena = machine->arena;
    TkDecision decision = {.side_count = tk_bytecode_target_count(operation)};
    const TkFormula **sides = TK_ARENA_NEW(arena, const TkFormula *, decision.side_count);
    sides[0] = tk_formula_number(arena, TK_SORT_TRUTH, TRUE);
    for (guint number = 1; number < decision.side_count && sides[0]; number++) {
        TkTarget target = tk_bytecode_target(code, operation, number);
        guint side = 0;
        while (tk_bytecode_target(code, operation, side).operation != target.operation)
            side++;
        if (side == 0)
            continue;
        const TkFormula *own = case_formula(machine, key, target);
        sides[side] = side == number ? own : tk_formula_test(arena, TK_OR, sides[side], own);
        sides[0] =
            tk_formula_test(arena, TK_AND, sides[0], tk_formula_test(arena, TK_NOT, own, NULL));
        decision.taken = target.operation == chosen ? side : decision.taken;
    }
    decision.sides = sides;
    if (sides[0])
        add_decision(machine, decision);
    else
        tk_note_unmodelled(machine, "a long switch, or one on a hash");
}

static guint32 finish_switch(TkMachine *machine, guint64 bits) {
    const TkBytecode *code = &machine->frame->method->code;
    const TkOperation *operation = tk_frame_operation(machine->frame);
    TkDatum key = tk_pop(machine, 'I');
    machine->is_lost |= (guint32)key.bits != bits >> 32;
    guint32 number = tk_bytecode_target_count(operation) - 1;
    while (number > 0 && tk_bytecode_target(code, operation, number).key != (gint32)key.bits)
        number--;
    guint32 chosen = tk_bytecode_target(code, operation, number).operation;
    if (key.formula)
        decide_switch(machine, key.formula, chosen);
    return chosen;
}

/* Only for null and enums does the content tell the identity. */
static const TkFormula *identity_formula(TkMachine *machine, TkDatum left, TkDatum right) {
    const TkObject *sample = tk_object_of(left.object ? left : right);
    if (!sample || sample->form == TK_FORM_ENUM || (!left.object && !left.unknown) ||
        (!right.object && !right.unknown))
        return tk_equality_formula(machine, left, right);
    return NULL;
}

/* Two objects that had no number yet may have been mixed up, as when a library has sorted them. */
static gboolean is_operand(TkMachine *machine, TkDatum known, guint32 bits) {
    return tk_datum_agrees(known, tk_datum_logged(machine, known.kind, bits)) ||
           (known.object && bits);
}

static gboolean finish_condition(TkMachine *machine, guint8 opcode, guint64 bits) {
    gboolean has_objects = opcode >= TK_OP_IF_ACMPEQ;
    char kind = has_objects ? 'L' : 'I';
    TkDatum right = opcode >= TK_OP_IF_ICMPEQ && opcode < TK_OP_IFNULL ? tk_pop(machine, kind)
                                                                       : (TkDatum){kind};
    TkDatum left = tk_pop(machine, kind);
    TkOperator relation =
        opcode >= TK_OP_IFNULL ? opcode - TK_OP_IFNULL : (opcode - TK_OP_IFEQ) % (TK_AT_MOST + 1);
    machine->is_lost |=
        !is_operand(machine, left, bits >> 32) || !is_operand(machine, right, (guint32)bits);
    gboolean holds = tk_relation_holds(relation, (gint32)(bits >> 32), (gint32)bits);
    if (machine->is_lost ||
        !(has_objects ? left.unknown || right.unknown : left.formula || right.formula))
        return holds;
    const TkFormula *condition =
        has_objects ? identity_formula(machine, left, right)
                    : tk_formula_test(machine->arena, relation, tk_content_formula(machine, left),
                                      tk_content_formula(machine, right));
    if (has_objects && relation == TK_UNEQUAL)
        condition = tk_formula_test(machine->arena, TK_NOT, condition, NULL);
    if (!condition)
        tk_note_unmodelled(machine, has_objects ? "== on objects" : "a long expression");
    tk_decide(machine, condition, holds, TK_TRY_BOTH);
    return holds;
}

void tk_finish_branch(TkMachine *machine, guint64 bits) {
    TkFrame *frame = machine->frame;
    const TkOperation *operation = tk_frame_operation(frame);
    TkArcTaken arc = {tk_frame_site(frame), frame->index + 1};
    if (operation->ending == TK_ENDING_SWITCH)
        arc.target = finish_switch(machine, bits);
    else if (finish_condition(machine, operation->opcode, bits))
        arc.target = tk_bytecode_target(&frame->method->code, operation, 0).operation;
    g_array_append_val(machine->result->arcs, arc);
    frame->index = arc.target;
}
