#include "backends/jvm/agent/tracing.h"

#include "backends/jvm/classfile/descriptor.h"
#include "backends/jvm/classfile/trace_plan.h"

#define OBJECT "Ljava/lang/Object;"

/* In the order of the opcodes that load and store them. */
static const char *const value_probes[] = {"value(II)V", "value(JI)V", "value(FI)V", "value(DI)V",
                                           ("value(" OBJECT "I)V")};
static const char *const parameter_probes[] = {"parameter(II)I", "parameter(JI)J", "parameter(FI)F",
                                               "parameter(DI)D",
                                               ("parameter(" OBJECT OBJECT "I)" OBJECT)};

static void emit_probe(const TkTracing *tracing, TkBuffer *code, uint32_t site,
                       const char *signature) {
    tk_emit_constant(code, tk_editor_add_integer(tracing->caller->editor, site));
    tk_emit_call(tracing->caller, code, TK_TRACE_CLASS, signature);
}

static void emit_replacement(const TkTracing *tracing, TkBuffer *code, TkCursor type,
                             uint32_t local, uint32_t site) {
    char kind = tk_descriptor_kind(type);
    tk_emit_local(code, TK_OP_ILOAD, kind, local);
    uint16_t class = 0;
    if (kind == 'L') {
        bool is_array = tk_descriptor_letter(type) == '[';
        class = tk_editor_add_class(tracing->caller->editor,
                                    is_array ? type : (TkCursor){type.next + 1, type.end - 1});
        tk_emit_constant(code, class);
    }
    emit_probe(tracing, code, site, parameter_probes[tk_kind_position(kind)]);
    if (class) {
        tk_buffer_number(code, TK_OP_CHECKCAST, 1);
        tk_buffer_number(code, class, 2);
    }
    tk_emit_local(code, TK_OP_ISTORE, kind, local);
}

static void insert_entry(const TkTracing *tracing, TkPatch *patch) {
    const TkJavaMethod *method = patch->code->method;
    TkEditor *editor = tracing->caller->editor;
    TkBuffer *code = &patch->prologue;
    tk_buffer_number(code, TK_OP_LDC2_W, 1);
    tk_buffer_number(code, tk_editor_add_long(editor, tracing->method_id), 2);
    bool may_be_test =
        !(method->access & (TK_METHOD_STATIC | TK_METHOD_SYNTHETIC)) &&
        (tk_cursor_left(&method->annotations) > 0 || tk_text_equals(method->descriptor, "()V"));
    if (tracing->is_test_code)
        tk_emit_constant(
            code, tk_editor_add_string_of(editor, may_be_test ? method->name : (TkCursor){0}));
    else
        tk_buffer_number(code, TK_OP_ACONST_NULL, 1);
    tk_emit_call(tracing->caller, code, TK_TRACE_CLASS, "enter(JLjava/lang/String;)V");

    uint32_t local = !(method->access & TK_METHOD_STATIC);
    if (local > 0 && !tk_text_equals(method->name, "<init>")) {
        tk_emit_local(code, TK_OP_ILOAD, 'L', 0);
        emit_probe(tracing, code, tk_argument_site(tracing->method_id, 0), "value(" OBJECT "I)V");
    }
    /* A test method has an annotation, and so was written by hand: it may name its types. */
    bool is_replaced = tracing->takes_assignments && tracing->is_test_code &&
                       tk_cursor_left(&method->annotations) > 0 &&
                       !(method->access & TK_METHOD_SYNTHETIC);
    TkCursor descriptor = method->descriptor;
    for (TkCursor type; type = tk_descriptor_next(&descriptor), tk_cursor_left(&type) > 0;) {
        char kind = tk_descriptor_kind(type);
        uint32_t site = tk_argument_site(tracing->method_id, local);
        code->has_failed |= kind == 'V';
        if (code->has_failed)
            return;
        if (is_replaced)
            emit_replacement(tracing, code, type, local, site);
        tk_emit_local(code, TK_OP_ILOAD, kind, local);
        emit_probe(tracing, code, site, value_probes[tk_kind_position(kind)]);
        local += tk_kind_width(kind);
    }
}

static bool ends_the_jvm(TkMember callee) {
    return (tk_text_equals(callee.owner, "java/lang/System") ||
            tk_text_equals(callee.owner, "java/lang/Runtime")) &&
           (tk_text_equals(callee.name, "exit") || tk_text_equals(callee.name, "halt"));
}

/* Just before a read, its place may be given another value. */
static void insert_assignment(const TkTracing *tracing, const TkBytecode *code, uint32_t index,
                              TkBuffer *before) {
    const TkOperation *operation = &code->operations[index];
    uint32_t site = tk_first_site(tracing->method_id) + index;
    if (operation->opcode == TK_OP_GETFIELD || tk_field_behind(code->class, operation)) {
        tk_buffer_number(before, TK_OP_DUP, 1);
        emit_probe(tracing, before, site, "field(" OBJECT "I)V");
    } else if (tk_is_array_load(operation->opcode)) {
        tk_buffer_number(before, TK_OP_DUP2, 1);
        emit_probe(tracing, before, site, "element(" OBJECT "II)V");
    } else if (ends_the_jvm(tk_class_member(code->class, tk_operation_constant(operation)))) {
        tk_emit_call(tracing->caller, before, TK_TRACE_CLASS, "quit()V");
    }
}

static void insert_operation(const TkTracing *tracing, TkPatch *patch, uint32_t index) {
    const TkOperation *operation = &patch->code->operations[index];
    TkInsertion *insertion = &patch->insertions[index];
    uint32_t site = tk_first_site(tracing->method_id) + index;
    if (operation->ending == TK_ENDING_BRANCH || operation->ending == TK_ENDING_SWITCH) {
        bool has_objects = tk_emit_operands(&insertion->before, operation->opcode);
        emit_probe(tracing, &insertion->before, site,
                   has_objects ? "branch(" OBJECT OBJECT "I)V" : "branch(III)V");
    } else if (tk_is_turn(patch->code, index)) {
        emit_probe(tracing, &insertion->before, site, "turn(I)V");
    } else if (operation->ending == TK_ENDING_RETURN) {
        if (tk_text_equals(patch->code->method->name, "<init>")) {
            tk_emit_local(&insertion->before, TK_OP_ILOAD, 'L', 0);
            emit_probe(tracing, &insertion->before, site, "value(" OBJECT "I)V");
        }
        emit_probe(tracing, &insertion->before, tk_first_site(tracing->method_id), "leave(I)V");
    }
    char kind = tk_traced_result(patch->code->class, operation);
    if (kind && kind != 'V')
        tk_buffer_number(&insertion->after, tk_kind_width(kind) == 2 ? TK_OP_DUP2 : TK_OP_DUP, 1);
    if (kind)
        emit_probe(tracing, &insertion->after, site,
                   kind == 'V' ? "done(I)V" : value_probes[tk_kind_position(kind)]);
    if (tracing->takes_assignments)
        insert_assignment(tracing, patch->code, index, &insertion->before);
}

/* A probe that overflows the stack in a handler that covers itself would do so for ever. So it
 * comes after that part, which must have no events and no other way in. TK_NO_OPERATION if it has.
 */
static uint32_t place_for_handler(const TkBytecode *code, uint32_t index) {
    for (; code->operations[index].handles_itself; index++) {
        const TkOperation *operation = &code->operations[index];
        if (operation->ending != TK_ENDING_NONE || tk_traced_result(code->class, operation) ||
            operation[1].starts_block)
            return TK_NO_OPERATION;
    }
    return index;
}

static bool can_trace(const TkBytecode *code) {
    for (uint32_t index = 0; index < code->count; index++) {
        if (code->operations[index].is_handler && place_for_handler(code, index) == TK_NO_OPERATION)
            return false;
    }
    return !tk_text_equals(code->method->name, "<init>") || tk_bytecode_keeps_this(code);
}

bool tk_tracing_insert(const TkTracing *tracing, TkPatch *patch) {
    const TkBytecode *code = patch->code;
    if (!can_trace(code))
        return false;
    uint32_t first_site = tk_first_site(tracing->method_id);
    patch->extra_stack = TK_PROBE_STACK;
    insert_entry(tracing, patch);
    for (uint32_t index = 0; index < code->count; index++) {
        if (code->operations[index].is_handler)
            emit_probe(tracing, &patch->insertions[place_for_handler(code, index)].before,
                       first_site + index, "caught(I)V");
        insert_operation(tracing, patch, index);
    }
    if (!tk_text_equals(code->method->name, "<init>")) {
        tk_buffer_number(&patch->unwinding, TK_OP_DUP, 1);
        emit_probe(tracing, &patch->unwinding, first_site, "unwind(" OBJECT "I)V");
    }
    return true;
}

void tk_tracing_mute(TkCaller *caller, TkPatch *patch) {
    tk_emit_call(caller, &patch->prologue, TK_TRACE_CLASS, "pause()V");
    tk_emit_at_exits(caller, patch, TK_TRACE_CLASS, "resume()V");
}
