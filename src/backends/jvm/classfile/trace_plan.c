#include "backends/jvm/classfile/trace_plan.h"

#include "backends/jvm/classfile/descriptor.h"

#define GOLDEN_RATIO 0x9e3779b97f4a7c15U

uint64_t tk_class_id(const TkClass *class) {
    return tk_text_hash(TK_FIRST_HASH, class->whole);
}

uint64_t tk_method_id(uint64_t class_id, size_t method_index) {
    return (class_id + method_index) * GOLDEN_RATIO;
}

static char result_of_constant(const TkClass *class, size_t index) {
    uint8_t tag = tk_class_constant(class, index).tag;
    if (tag == TK_CONSTANT_DYNAMIC)
        return tk_descriptor_kind(tk_class_member(class, index).descriptor);
    return tag >= TK_CONSTANT_INTEGER && tag <= TK_CONSTANT_DOUBLE ? 0 : 'L';
}

char tk_traced_result(const TkClass *class, const TkOperation *operation) {
    uint8_t opcode = operation->opcode;
    uint16_t constant = tk_operation_constant(operation);
    if (opcode >= TK_OP_LDC && opcode <= TK_OP_LDC2_W)
        return result_of_constant(class, constant);
    if (tk_is_array_load(opcode))
        return tk_element_kind(opcode);
    if (tk_is_array_store(opcode))
        return 'V';
    if (tk_is_call(opcode))
        return tk_descriptor_kind(
            tk_descriptor_result(tk_class_member(class, constant).descriptor));
    switch (opcode) {
    case TK_OP_GETSTATIC:
    case TK_OP_GETFIELD:
        return tk_descriptor_kind(tk_class_member(class, constant).descriptor);
    case TK_OP_PUTSTATIC:
    case TK_OP_PUTFIELD:
    case TK_OP_NEW:
        return 'V';
    case TK_OP_NEWARRAY:
    case TK_OP_ANEWARRAY:
    case TK_OP_MULTIANEWARRAY:
    case TK_OP_CHECKCAST:
        return 'L';
    default:
        return opcode == TK_OP_ARRAYLENGTH || opcode == TK_OP_INSTANCEOF ? 'I' : 0;
    }
}

bool tk_is_turn(const TkBytecode *code, uint32_t index) {
    return code->operations[index].ending == TK_ENDING_JUMP && tk_bytecode_turns_loop(code, index);
}

const char *tk_field_behind(const TkClass *class, const TkOperation *operation) {
    TkMember member = tk_class_member(class, tk_operation_constant(operation));
    bool is_body = operation->opcode == TK_OP_INVOKEVIRTUAL &&
                   tk_text_starts(member.owner, "org/springframework/http/") &&
                   tk_text_equals(member.name, "getBody") &&
                   tk_text_equals(member.descriptor, "()Ljava/lang/Object;");
    return is_body ? "body" : NULL;
}
