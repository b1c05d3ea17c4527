#include "backends/jvm/agent/memo.h"

#include "backends/jvm/classfile/descriptor.h"

#define MEMO_CLASS "java/lang/TestkinMemo"
#define OBJECT "Ljava/lang/Object;"
#define QUESTION OBJECT OBJECT OBJECT "Ljava/lang/String;"

enum {
    MOST_PARAMETERS = 3,
    SPARE_STACK = 6,
};

static void emit_call(TkCaller *caller, const TkJavaMethod *method, TkBuffer *code,
                      const char *signature) {
    uint32_t first = !(method->access & TK_METHOD_STATIC);
    for (uint32_t position = 0; position < MOST_PARAMETERS; position++) {
        if (position < tk_descriptor_width(method->descriptor))
            tk_emit_local(code, TK_OP_ILOAD, 'L', first + position);
        else
            tk_buffer_number(code, TK_OP_ACONST_NULL, 1);
    }
    tk_emit_constant(code, tk_editor_add_string_of(caller->editor, method->name));
    tk_emit_call(caller, code, MEMO_CLASS, signature);
}

static void emit_recall(TkCaller *caller, const TkJavaMethod *method, TkBuffer *code) {
    TkCursor type = tk_descriptor_result(method->descriptor);
    emit_call(caller, method, code, "recall(" QUESTION ")" OBJECT);
    size_t skip = tk_begin_jump(code, TK_OP_IFNULL);
    emit_call(caller, method, code, "recall(" QUESTION ")" OBJECT);
    tk_buffer_number(code, TK_OP_CHECKCAST, 1);
    tk_buffer_number(
        code, tk_editor_add_class(caller->editor, (TkCursor){type.next + 1, type.end - 1}), 2);
    tk_buffer_number(code, TK_OP_ARETURN, 1);
    tk_land_jump(code, skip, code->size);
}

void tk_memo_insert(TkCaller *caller, TkPatch *patch) {
    const TkBytecode *code = patch->code;
    TkFrame frame = tk_frame_start(code);
    for (uint32_t index = 0; index < code->count; index++) {
        const TkOperation *operation = &code->operations[index];
        TkBuffer *before = &patch->insertions[index].before;
        tk_frame_arrive(&frame, operation);
        if (frame.is_stated)
            tk_editor_state_frame(caller->editor, patch, index, 0, &frame);
        if (index == 0) {
            emit_recall(caller, code->method, before);
            tk_editor_state_frame(caller->editor, patch, index, before->size, &frame);
        }
        if (operation->opcode == TK_OP_ARETURN) {
            tk_buffer_number(before, TK_OP_DUP, 1);
            emit_call(caller, code->method, before, "remember(" OBJECT QUESTION ")V");
        }
        tk_frame_run(&frame, operation);
    }
    tk_frame_clear(&frame);
    patch->extra_stack = SPARE_STACK;
}
