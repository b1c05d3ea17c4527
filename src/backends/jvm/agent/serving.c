#include "backends/jvm/agent/serving.h"

#define STATE_CLASS "java/lang/TestkinState"

static void emit_naming(TkCaller *caller, TkBuffer *code, TkCursor class, const char *signature) {
    tk_emit_constant(code, tk_editor_add_string_of(caller->editor, class));
    tk_emit_call(caller, code, STATE_CLASS, signature);
}

void tk_serving_insert_cache(TkCaller *caller, TkPatch *patch) {
    tk_emit_call(caller, &patch->prologue, STATE_CLASS, "startSetUp()V");
    tk_emit_at_exits(caller, patch, STATE_CLASS, "endSetUp()V");
}

void tk_serving_insert(TkCaller *caller, TkPatch *patch) {
    const TkBytecode *code = patch->code;
    bool is_initialiser = tk_text_equals(code->method->name, "<clinit>");
    bool makes_object =
        tk_text_equals(code->method->name, "<init>") && tk_bytecode_keeps_this(code);
    patch->extra_stack = TK_PROBE_STACK;
    if (is_initialiser) {
        tk_serving_insert_cache(caller, patch);
        emit_naming(caller, &patch->prologue, code->class->name, "holds(Ljava/lang/String;)V");
    }
    for (uint32_t index = 0; index < code->count; index++) {
        const TkOperation *operation = &code->operations[index];
        TkBuffer *before = &patch->insertions[index].before;
        TkCursor owner = tk_class_member(code->class, tk_operation_constant(operation)).owner;
        if (tk_bytecode_turns_loop(code, index))
            tk_emit_call(caller, before, TK_SWITCHES_CLASS, "step()V");
        if (operation->opcode == TK_OP_PUTSTATIC &&
            !(is_initialiser && tk_texts_equal(owner, code->class->name)))
            emit_naming(caller, before, owner, "holds(Ljava/lang/String;)V");
        if (operation->opcode == TK_OP_RETURN && makes_object) {
            tk_buffer_number(before, TK_OP_ALOAD_0, 1);
            tk_emit_call(caller, before, STATE_CLASS, "made(Ljava/lang/Object;)V");
        }
    }
}
