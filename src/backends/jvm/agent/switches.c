/* A mutant is an arm that comes before its operation. That of `isub` becomes:
 *
 *         ldc2_w KEY; invokestatic on; ifeq NEXT
 *         iadd; goto AFTER
 *     NEXT:                  the arm of another mutant, or at last the operation
 *         isub
 *     AFTER:
 *         nop
 *
 * An arm that only changes the operands goes on to NEXT, and one for a result returns by itself.
 * The mutants of a branch need no arm: a call gives operands that send it the chosen way. */
#include "backends/jvm/agent/switches.h"

#include "backends/jvm/classfile/descriptor.h"
#include "backends/jvm/classfile/mutations.h"
#include "backends/jvm/classfile/plan.h"

enum {
    SPARE_STACK = 6,
    SPARE_LOCALS = 2,
};

typedef struct {
    TkCaller *caller;
    const TkBytecode *code;
    const TkOperation *operation;
    const TkFrame *frame;
    TkBuffer *output;
    TkBuffer exits; /* of size_t: where the jumps to AFTER lie in the output */
} Emitter;

static void emit(const Emitter *emitter, uint8_t opcode) {
    tk_buffer_number(emitter->output, opcode, 1);
}

static void emit_pops(const Emitter *emitter, char kind, unsigned count) {
    for (; count > 0; count--)
        emit(emitter, tk_kind_width(kind) == 2 ? TK_OP_POP2 : TK_OP_POP);
}

static void emit_zero(const Emitter *emitter, char kind) {
    static const uint8_t zeros[] = {TK_OP_ICONST_0, TK_OP_LCONST_0, TK_OP_FCONST_0, TK_OP_DCONST_0,
                                    TK_OP_ACONST_NULL};
    if (kind != 'V')
        emit(emitter, zeros[tk_kind_position(kind)]);
}

static void emit_spare(const Emitter *emitter, uint8_t family, char kind) {
    tk_emit_local(emitter->output, family, kind, emitter->code->method->max_locals);
}

static void emit_number(const Emitter *emitter, TkNumber number) {
    static const uint8_t tags[] = {TK_CONSTANT_INTEGER, TK_CONSTANT_LONG, TK_CONSTANT_FLOAT,
                                   TK_CONSTANT_DOUBLE};
    float narrow = (float)number.real;
    uint64_t bits = number.integer;
    uint32_t narrow_bits = 0;
    memcpy(&narrow_bits, &narrow, sizeof narrow);
    if (number.kind == 'D')
        memcpy(&bits, &number.real, sizeof bits);
    emit(emitter, tk_kind_width(number.kind) == 2 ? TK_OP_LDC2_W : TK_OP_LDC_W);
    tk_buffer_number(emitter->output,
                     tk_editor_add_number(emitter->caller->editor,
                                          tags[tk_kind_position(number.kind)],
                                          number.kind == 'F' ? narrow_bits : bits),
                     2);
}

static void emit_text(const Emitter *emitter, TkCursor text) {
    tk_emit_constant(emitter->output, tk_editor_add_string_of(emitter->caller->editor, text));
}

static void emit_switch(const Emitter *emitter, uint64_t key, const char *signature) {
    emit_number(emitter, (TkNumber){'J', (int64_t)key});
    tk_emit_call(emitter->caller, emitter->output, TK_SWITCHES_CLASS, signature);
}

static void emit_decision(const Emitter *emitter, uint64_t key) {
    static const char *const decisions[] = {
        [TK_RELATION_EQUAL] = "equal(IIJ)I",
        [TK_RELATION_LESS] = "less(IIJ)I",
        [TK_RELATION_GREATER] = "greater(IIJ)I",
        [TK_RELATION_SAME] = "same(Ljava/lang/Object;Ljava/lang/Object;J)Ljava/lang/Object;"};
    uint8_t opcode = emitter->operation->opcode;
    TkRelation relation = tk_plan_relation(opcode);
    char kind = relation == TK_RELATION_SAME ? 'L' : 'I';
    bool has_two = opcode >= TK_OP_IF_ICMPEQ && opcode < TK_OP_GOTO;
    emit_zero(emitter, has_two ? 'V' : kind);
    emit_switch(emitter, key, decisions[relation]);
    emit_zero(emitter, has_two ? kind : 'V');
}

static TkMember member_of(const Emitter *emitter) {
    return tk_class_member(emitter->code->class, tk_operation_constant(emitter->operation));
}

/* The kinds of a call's arguments, as a string. */
typedef struct {
    char kinds[UINT8_MAX + 1];
    uint32_t count;
} Arguments;

static Arguments arguments_of(const Emitter *emitter) {
    Arguments arguments = {0};
    TkCursor descriptor = member_of(emitter).descriptor;
    for (TkCursor type; type = tk_descriptor_next(&descriptor),
                        tk_cursor_left(&type) > 0 && arguments.count < UINT8_MAX;)
        arguments.kinds[arguments.count++] = tk_descriptor_kind(type);
    return arguments;
}

/* Of the value on top of the stack, for the mutants that replace that. */
static char replaced_kind(const Emitter *emitter) {
    if (!tk_is_call(emitter->operation->opcode))
        return tk_descriptor_kind(tk_descriptor_result(emitter->code->method->descriptor));
    Arguments arguments = arguments_of(emitter);
    return arguments.kinds[arguments.count - 1];
}

static int32_t case_key(const Emitter *emitter, uint32_t number) {
    return tk_bytecode_target(emitter->code, emitter->operation, number).key;
}

/* The keys of a switch ascend. */
static int32_t unused_key(const Emitter *emitter) {
    int64_t key = INT32_MIN;
    for (uint32_t number = 1; number < tk_bytecode_target_count(emitter->operation); number++)
        key += case_key(emitter, number) == key;
    return (int32_t)key;
}

static void emit_question(const Emitter *emitter, uint64_t key, int32_t value,
                          const char *signature) {
    emit(emitter, TK_OP_DUP);
    emit_number(emitter, (TkNumber){'I', value});
    emit_switch(emitter, key, signature);
}

/* Where it can, it lets the switch see that the mutant would change nothing. */
static void emit_guard(const Emitter *emitter, TkMutation mutation, uint64_t key) {
    bool is_zero =
        mutation.kind == TK_MUTATION_ZERO_ARGUMENT || mutation.kind == TK_MUTATION_ZERO_RESULT;
    if (mutation.kind == TK_MUTATION_NO_CASE) {
        emit_question(emitter, key, case_key(emitter, mutation.detail), "onCase(IIJ)Z");
    } else if (mutation.kind == TK_MUTATION_FIRST_CASE) {
        emit_question(emitter, key, case_key(emitter, mutation.detail), "onUnless(IIJ)Z");
    } else if (mutation.kind == TK_MUTATION_TRUE_RESULT ||
               (is_zero && replaced_kind(emitter) == 'I')) {
        emit_question(emitter, key, !is_zero, "onUnless(IIJ)Z");
    } else if (is_zero && replaced_kind(emitter) == 'L') {
        emit(emitter, TK_OP_DUP);
        emit_switch(emitter, key, "onUnlessNull(Ljava/lang/Object;J)Z");
    } else {
        emit_switch(emitter, key, "on(J)Z");
    }
}

static void emit_no_call(const Emitter *emitter, TkMutation mutation) {
    Arguments arguments = arguments_of(emitter);
    char result = tk_descriptor_kind(tk_descriptor_result(member_of(emitter).descriptor));
    bool keeps_argument = mutation.kind == TK_MUTATION_ARGUMENT;
    for (uint32_t position = arguments.count; position-- > 0;) {
        if (keeps_argument && position == mutation.detail)
            emit_spare(emitter, TK_OP_ISTORE, result);
        else
            emit_pops(emitter, arguments.kinds[position], 1);
    }
    if (mutation.kind == TK_MUTATION_RECEIVER)
        return;
    bool is_new = mutation.kind == TK_MUTATION_NOTHING_MADE;
    emit_pops(emitter, 'L', tk_has_receiver(emitter->operation->opcode) + is_new);
    if (keeps_argument)
        emit_spare(emitter, TK_OP_ILOAD, result);
    else
        emit_zero(emitter, is_new ? 'L' : result);
}

static void emit_no_store(const Emitter *emitter) {
    uint8_t opcode = emitter->operation->opcode;
    TkLocalUse use = tk_operation_local(emitter->operation);
    if (use.is_store) {
        emit_pops(emitter, use.kind, !use.is_load);
    } else if (tk_is_array_store(opcode)) {
        emit_pops(emitter, tk_element_kind(opcode), 1);
        emit_pops(emitter, 'I', 2);
    } else {
        emit_pops(emitter, tk_descriptor_kind(member_of(emitter).descriptor), 1);
        emit_pops(emitter, 'L', opcode == TK_OP_PUTFIELD);
    }
}

static void emit_left_operand(const Emitter *emitter) {
    uint8_t opcode = emitter->operation->opcode;
    bool is_shift = opcode >= TK_OP_ISHL && opcode < TK_OP_IAND;
    /* Of the others, every second one takes longs or doubles. */
    emit_pops(emitter, opcode % 2 == 1 && !is_shift ? 'J' : 'I',
              opcode < TK_OP_INEG || opcode >= TK_OP_ISHL);
}

static void emit_reversed(const Emitter *emitter) {
    TkLocalUse use = tk_operation_local(emitter->operation);
    emit(emitter, TK_OP_WIDE);
    emit(emitter, TK_OP_IINC);
    tk_buffer_number(emitter->output, use.local, 2);
    tk_buffer_number(emitter->output, (uint16_t)-use.increment, 2);
}

static void emit_other_text(const Emitter *emitter) {
    TkCursor text = tk_operation_text(emitter->code->class, emitter->operation);
    tk_text_read_unit(&text);
    emit_text(emitter, text.has_failed ? tk_cursor_of("x") : text);
}

static void emit_narrowing(const Emitter *emitter) {
    const uint8_t there_and_back[] = {TK_OP_L2I, TK_OP_I2L};
    tk_buffer_append(emitter->output, there_and_back, sizeof there_and_back);
    emit_spare(emitter, TK_OP_ISTORE, 'J');
    tk_buffer_append(emitter->output, there_and_back, sizeof there_and_back);
    emit_spare(emitter, TK_OP_ILOAD, 'J');
}

static void emit_result(const Emitter *emitter, TkMutation mutation) {
    const TkEmptyResult *empty = &tk_empty_results[mutation.detail];
    if (mutation.kind == TK_MUTATION_ZERO_RESULT)
        emit_zero(emitter, replaced_kind(emitter));
    else if (mutation.kind == TK_MUTATION_TRUE_RESULT)
        emit(emitter, TK_OP_ICONST_0 + 1);
    else if (empty->opcode == TK_OP_LDC)
        emit_text(emitter, tk_cursor_of(""));
    else
        emit(emitter, empty->opcode);
    if (mutation.kind == TK_MUTATION_EMPTY_RESULT && empty->owner)
        tk_emit_call(emitter->caller, emitter->output, empty->owner, empty->signature);
    emit(emitter, emitter->operation->opcode);
}

/* Returns whether the arm does the operation's work. */
static bool emit_arm(const Emitter *emitter, TkMutation mutation) {
    switch (mutation.kind) {
    case TK_MUTATION_NARROWED:
        emit_narrowing(emitter);
        return false;
    case TK_MUTATION_NO_CASE:
    case TK_MUTATION_FIRST_CASE:
        emit_pops(emitter, 'I', 1);
        emit_number(emitter, (TkNumber){'I', mutation.kind == TK_MUTATION_NO_CASE
                                                 ? unused_key(emitter)
                                                 : case_key(emitter, mutation.detail)});
        return false;
    case TK_MUTATION_ZERO_ARGUMENT:
        emit_pops(emitter, replaced_kind(emitter), 1);
        emit_zero(emitter, replaced_kind(emitter));
        return false;
    case TK_MUTATION_ZERO_RESULT:
    case TK_MUTATION_TRUE_RESULT:
    case TK_MUTATION_EMPTY_RESULT:
        emit_result(emitter, mutation);
        return false;
    case TK_MUTATION_OPERATOR:
        emit(emitter, mutation.detail);
        return true;
    case TK_MUTATION_LEFT_OPERAND:
        emit_left_operand(emitter);
        return true;
    case TK_MUTATION_REVERSED:
        emit_reversed(emitter);
        return true;
    case TK_MUTATION_NUMBER:
        emit_number(emitter, tk_mutated_number(
                                 tk_operation_number(emitter->code->class, emitter->operation)));
        return true;
    case TK_MUTATION_TEXT:
        emit_other_text(emitter);
        return true;
    default:
        if (tk_is_call(emitter->operation->opcode))
            emit_no_call(emitter, mutation);
        else
            emit_no_store(emitter);
        return true;
    }
}

static void emit_mutant(Emitter *emitter, TkPatch *patch, TkMutation mutation, uint64_t key) {
    if (mutation.kind == TK_MUTATION_NEVER)
        emit_decision(emitter, key);
    if (mutation.kind <= TK_MUTATION_SHIFTED)
        return;
    emit_guard(emitter, mutation, key);
    size_t skip = tk_begin_jump(emitter->output, TK_OP_IFEQ);
    if (emit_arm(emitter, mutation)) {
        size_t exit = tk_begin_jump(emitter->output, TK_OP_GOTO);
        tk_buffer_append(&emitter->exits, &exit, sizeof exit);
    }
    tk_land_jump(emitter->output, skip, emitter->output->size);
    tk_editor_state_frame(emitter->caller->editor, patch, mutation.operation, emitter->output->size,
                          emitter->frame);
}

/* The nop keeps this frame apart from one that the next operation may have. */
static void land_exits(Emitter *emitter, TkPatch *patch, uint32_t index) {
    size_t after = emitter->output->size + 1 + tk_cursor_left(&emitter->operation->operands);
    const size_t *exits = (const size_t *)(const void *)emitter->exits.bytes;
    for (size_t number = 0; number < emitter->exits.size / sizeof *exits; number++)
        tk_land_jump(emitter->output, exits[number], after);
    if (emitter->exits.size > 0) {
        tk_editor_state_frame(emitter->caller->editor, patch, index, after, emitter->frame);
        tk_buffer_number(&patch->insertions[index].after, TK_OP_NOP, 1);
    }
    emitter->output->has_failed |= emitter->exits.has_failed;
    tk_buffer_clear(&emitter->exits);
}

static void insert_all(TkCaller *caller, TkPatch *patch, const TkMutations *mutations) {
    const TkBytecode *code = patch->code;
    TkFrame frame = tk_frame_start(code);
    Emitter emitter = {caller, code, .frame = &frame, .output = &patch->prologue};
    emit_switch(&emitter, mutations->key, "enter(J)V");
    for (uint32_t index = 0, next = 0; index < code->count; index++) {
        emitter.operation = &code->operations[index];
        emitter.output = &patch->insertions[index].before;
        tk_frame_arrive(&frame, emitter.operation);
        if (frame.is_stated)
            tk_editor_state_frame(caller->editor, patch, index, 0, &frame);
        for (; next < tk_mutations_count(mutations) &&
               tk_mutations_get(mutations, next).operation == index;
             next++)
            emit_mutant(&emitter, patch, tk_mutations_get(mutations, next),
                        tk_mutation_key(mutations, next));
        tk_frame_run(&frame, emitter.operation);
        land_exits(&emitter, patch, index);
    }
    tk_frame_clear(&frame);
    patch->extra_stack = SPARE_STACK;
    patch->extra_locals = SPARE_LOCALS;
}

void tk_switches_insert(TkCaller *caller, TkPatch *patch) {
    TkMutations mutations = tk_mutations_find(patch->code);
    if (tk_mutations_count(&mutations) > 0)
        insert_all(caller, patch, &mutations);
    tk_mutations_clear(&mutations);
}
