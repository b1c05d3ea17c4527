#include "backends/jvm/classfile/idioms.h"

#include "backends/jvm/classfile/descriptor.h"

enum {
    /* The operations that come before the hashCode() of a switch on a string. */
    STRING_SWITCH_LEAD = 3
};

bool tk_method_is_generated(const TkClass *class, const TkJavaMethod *method) {
    if (method->access & TK_METHOD_SYNTHETIC)
        return !tk_text_starts(method->name, "lambda$");
    return class->access & TK_CLASS_ENUM && method->access & TK_METHOD_STATIC &&
           (tk_text_equals(method->name, "values") || tk_text_equals(method->name, "valueOf"));
}

/* TK_OP_NOP outside the code. */
static uint8_t opcode_at(const TkBytecode *code, int64_t index) {
    return index >= 0 && index < code->count ? code->operations[index].opcode : TK_OP_NOP;
}

static TkMember member_at(const TkBytecode *code, int64_t index) {
    uint8_t opcode = opcode_at(code, index);
    return opcode >= TK_OP_GETSTATIC && opcode <= TK_OP_INVOKEDYNAMIC
               ? tk_class_member(code->class, tk_operation_constant(&code->operations[index]))
               : (TkMember){0};
}

static bool is_boxing(TkMember callee) {
    TkCursor parameters = callee.descriptor;
    char taken = tk_descriptor_kind(tk_descriptor_next(&parameters));
    const char ending[] = "Value";
    size_t length = tk_cursor_left(&callee.name);
    bool unboxes =
        length > strlen(ending) && taken == 'V' &&
        tk_text_equals((TkCursor){callee.name.end - strlen(ending), callee.name.end}, ending);
    bool boxes = tk_text_equals(callee.name, "valueOf") && taken != 'L';
    return (boxes || unboxes) && tk_text_starts(callee.owner, "java/lang/") &&
           !tk_text_equals(callee.owner, "java/lang/String");
}

static bool is_generated_call(const TkBytecode *code, int64_t index) {
    TkMember callee = member_at(code, index);
    bool checks_for_null =
        opcode_at(code, index - 1) == TK_OP_DUP && opcode_at(code, index + 1) == TK_OP_POP;
    bool picks_enum_case =
        tk_text_equals(callee.name, "ordinal") && opcode_at(code, index + 1) == TK_OP_IALOAD;
    bool starts_text = tk_text_equals(callee.owner, "java/lang/StringBuilder") &&
                       tk_text_equals(callee.name, "<init>");
    bool makes_lambda =
        opcode_at(code, index) == TK_OP_INVOKEDYNAMIC && !tk_text_starts(callee.name, "makeConcat");
    return checks_for_null || picks_enum_case || starts_text || makes_lambda || is_boxing(callee) ||
           tk_text_equals(callee.name, "iterator") || tk_text_equals(callee.name, "hasNext") ||
           tk_text_equals(callee.name, "addSuppressed") || tk_text_starts(callee.name, "access$0");
}

static bool makes_array(uint8_t opcode) {
    return opcode == TK_OP_NEWARRAY || opcode == TK_OP_ANEWARRAY;
}

/* The size or an index of `{a, b}`, which the arguments of a varargs call become too. */
static bool lays_out_array(const TkBytecode *code, int64_t index) {
    uint8_t earlier = opcode_at(code, index - 2);
    if (opcode_at(code, index - 1) == TK_OP_DUP)
        return makes_array(earlier) || tk_is_array_store(earlier);
    return makes_array(opcode_at(code, index + 1)) && opcode_at(code, index + 2) == TK_OP_DUP &&
           opcode_at(code, index + 3) == TK_OP_ICONST_0;
}

/* The 1 that a condition gives as a value, with the 0 two operations later. */
static bool gives_truth(const TkBytecode *code, int64_t index) {
    return index > 0 && code->operations[index - 1].ending == TK_ENDING_BRANCH &&
           opcode_at(code, index) == TK_OP_ICONST_0 + 1 &&
           opcode_at(code, index + 1) == TK_OP_GOTO && opcode_at(code, index + 2) == TK_OP_ICONST_0;
}

static bool is_generated_operation(const TkBytecode *code, int64_t index) {
    uint8_t opcode = opcode_at(code, index);
    if (tk_is_call(opcode))
        return is_generated_call(code, index);
    if (opcode == TK_OP_PUTFIELD)
        return tk_text_starts(member_at(code, index).name, "this$") ||
               tk_text_starts(member_at(code, index).name, "val$");
    if (opcode <= TK_OP_SIPUSH)
        return lays_out_array(code, index) || gives_truth(code, index) ||
               gives_truth(code, index - 2);
    return tk_text_equals(member_at(code, index - 1).name, "$assertionsDisabled");
}

/* javac turns a switch on a string into one on its hash, which finds a number, and one on that. */
static void mark_string_switch(const TkBytecode *code, uint32_t index, bool *is_generated) {
    const TkOperation *operation = &code->operations[index];
    uint32_t end = tk_bytecode_target(code, operation, 0).operation;
    if (index <= STRING_SWITCH_LEAD || end + 1 >= code->count ||
        !tk_text_equals(member_at(code, index - 1).name, "hashCode") ||
        code->operations[end + 1].ending != TK_ENDING_SWITCH)
        return;
    for (uint32_t each = index - 1 - STRING_SWITCH_LEAD; each < end; each++)
        is_generated[each] = true;
}

void tk_idioms_mark(const TkBytecode *code, bool *is_generated) {
    for (uint32_t index = 0; index < code->count; index++) {
        is_generated[index] |=
            code->operations[index].handles_itself || is_generated_operation(code, index);
        if (code->operations[index].ending == TK_ENDING_SWITCH)
            mark_string_switch(code, index, is_generated);
    }
}
