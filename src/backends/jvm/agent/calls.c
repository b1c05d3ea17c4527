#include "backends/jvm/agent/calls.h"

#include "backends/jvm/classfile/descriptor.h"

#include <stdio.h>
#include <string.h>

enum {
    LONGEST_NAME = 64
};

void tk_emit_call(TkCaller *caller, TkBuffer *code, const char *owner, const char *signature) {
    size_t index = 0;
    while (index < caller->count && strcmp(caller->signatures[index], signature) != 0)
        index++;
    if (index == TK_MOST_CALLEES) {
        code->has_failed = true;
        return;
    }
    if (index == caller->count) {
        char name[LONGEST_NAME];
        snprintf(name, sizeof name, "%.*s", (int)strcspn(signature, "("), signature);
        caller->signatures[caller->count] = signature;
        caller->constants[caller->count++] =
            tk_editor_add_method(caller->editor, owner, name, strchr(signature, '('));
    }
    tk_buffer_number(code, TK_OP_INVOKESTATIC, 1);
    tk_buffer_number(code, caller->constants[index], 2);
}

void tk_emit_at_exits(TkCaller *caller, TkPatch *patch, const char *owner, const char *signature) {
    for (uint32_t index = 0; index < patch->code->count; index++) {
        if (patch->code->operations[index].ending == TK_ENDING_RETURN)
            tk_emit_call(caller, &patch->insertions[index].before, owner, signature);
    }
    tk_emit_call(caller, &patch->unwinding, owner, signature);
    patch->extra_stack = TK_PROBE_STACK;
}

void tk_emit_constant(TkBuffer *code, uint16_t constant) {
    tk_buffer_number(code, TK_OP_LDC_W, 1);
    tk_buffer_number(code, constant, 2);
    code->has_failed |= constant == 0;
}

void tk_emit_local(TkBuffer *code, uint8_t family, char kind, uint32_t local) {
    bool is_wide = local > UINT8_MAX;
    if (is_wide)
        tk_buffer_number(code, TK_OP_WIDE, 1);
    tk_buffer_number(code, family + tk_kind_position(kind), 1);
    tk_buffer_number(code, local, is_wide ? 2 : 1);
}

size_t tk_begin_jump(TkBuffer *code, uint8_t opcode) {
    size_t position = code->size;
    tk_buffer_number(code, opcode, 1);
    tk_buffer_number(code, 0, 2);
    return position;
}

void tk_land_jump(TkBuffer *code, size_t jump, size_t target) {
    code->has_failed |= target - jump > INT16_MAX;
    if (code->has_failed)
        return;
    code->bytes[jump + 1] = (uint8_t)((target - jump) >> 8);
    code->bytes[jump + 2] = (uint8_t)(target - jump);
}

bool tk_emit_operands(TkBuffer *code, uint8_t opcode) {
    bool has_two = opcode >= TK_OP_IF_ICMPEQ && opcode < TK_OP_GOTO;
    tk_buffer_number(code, has_two ? TK_OP_DUP2 : TK_OP_DUP, 1);
    if (!has_two)
        tk_buffer_number(code, opcode >= TK_OP_IFNULL ? TK_OP_ACONST_NULL : TK_OP_ICONST_0, 1);
    return opcode >= TK_OP_IFNULL || (has_two && opcode >= TK_OP_IF_ACMPEQ);
}
