#include "backends/jvm/method.h"

#include "util/hash.h"
#include "util/numbering.h"

enum {
    DEEPEST_CONSTANT = 4,
};

static void add_number(GChecksum *checksum, guint32 number) {
    guint32 bytes = GUINT32_TO_BE(number);
    g_checksum_update(checksum, (const guchar *)&bytes, sizeof bytes);
}

static void add_bytes(GChecksum *checksum, TkCursor bytes) {
    add_number(checksum, tk_cursor_left(&bytes));
    if (tk_cursor_left(&bytes) > 0)
        g_checksum_update(checksum, bytes.next, (gssize)tk_cursor_left(&bytes));
}

static void add_constant(GChecksum *checksum, const TkClass *class, gsize index, guint depth) {
    TkConstant constant = tk_class_constant(class, index);
    add_number(checksum, constant.tag);
    if (constant.tag < TK_CONSTANT_CLASS) {
        /* The number in a lambda's name depends on the rest of the class. */
        gboolean is_lambda = tk_text_starts(constant.body, "lambda$");
        add_bytes(checksum, is_lambda ? (TkCursor){0} : constant.body);
        return;
    }
    if (constant.tag == TK_CONSTANT_DYNAMIC || constant.tag == TK_CONSTANT_INVOKE_DYNAMIC) {
        /* Its arguments hold the literals of a joined string, or the target of a reference. */
        TkCursor row = tk_class_bootstrap(class, tk_cursor_number(&constant.body, 2));
        tk_cursor_take(&row, 4);
        while (depth == 0 && tk_cursor_left(&row) > 0)
            add_constant(checksum, class, tk_cursor_number(&row, 2), depth + 1);
    } else if (constant.tag == TK_CONSTANT_METHOD_HANDLE) {
        add_number(checksum, tk_cursor_number(&constant.body, 1));
    }
    while (depth < DEEPEST_CONSTANT && tk_cursor_left(&constant.body) > 0)
        add_constant(checksum, class, tk_cursor_number(&constant.body, 2), depth + 1);
}

guint64 tk_java_code_hash(const TkBytecode *code) {
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_MD5);
    for (guint32 index = 0; index < code->count; index++) {
        const TkOperation *operation = &code->operations[index];
        add_number(checksum, operation->opcode == TK_OP_LDC_W ? TK_OP_LDC : operation->opcode);
        add_number(checksum, operation->block);
        for (guint32 number = 0; number < tk_bytecode_target_count(operation); number++) {
            add_number(checksum, tk_bytecode_target(code, operation, number).key);
            add_number(checksum, tk_bytecode_target(code, operation, number).operation);
        }
        if (tk_operation_constant(operation))
            add_constant(checksum, code->class, tk_operation_constant(operation), 0);
        else if (tk_bytecode_target_count(operation) == 0)
            add_bytes(checksum, operation->operands);
    }
    return g_ascii_strtoull(g_checksum_get_string(checksum) + 2 * sizeof(guint64), NULL, 16);
}

guint64 tk_java_handlers_hash(const TkBytecode *code) {
    const guint offsets_in_a_row = 3;
    guint64 hash = 0;
    for (TkCursor rows = code->method->handlers; tk_cursor_left(&rows) > 0;) {
        for (guint field = 0; field < offsets_in_a_row; field++)
            hash =
                tk_hash_join(hash, tk_bytecode_index_at(code, (gint64)tk_cursor_number(&rows, 2)));
        hash = tk_text_hash(hash, tk_class_read_name(code->class, &rows));
    }
    return hash;
}

typedef struct {
    gboolean reads;
    gboolean writes;
    guint64 variable; /* a local, or the index of a field's constant in the upper half */
} Effect;

static Effect effect_of(const TkOperation *operation) {
    TkLocalUse use = tk_operation_local(operation);
    if (use.is_load || use.is_store)
        return (Effect){use.is_load, use.is_store, use.local};
    guint8 opcode = operation->opcode;
    return (Effect){opcode == TK_OP_GETSTATIC || opcode == TK_OP_GETFIELD,
                    opcode == TK_OP_PUTSTATIC || opcode == TK_OP_PUTFIELD,
                    (guint64)tk_operation_constant(operation) << 32};
}

TkFlow tk_java_flow(const TkBytecode *code) {
    g_autoptr(TkNumbering) variables = tk_numbering_new();
    g_autoptr(GArray) accesses = g_array_new(FALSE, FALSE, sizeof(TkAccess));
    gboolean has_this = !(code->method->access & TK_METHOD_STATIC);
    for (guint32 index = 0; index < code->count; index++) {
        const TkOperation *operation = &code->operations[index];
        Effect effect = effect_of(operation);
        if ((!effect.reads && !effect.writes) || (has_this && effect.variable == 0))
            continue;
        TkAccess access = {TK_ACCESS_USE,
                           operation->block,
                           tk_numbering_add(variables, effect.variable),
                           {0, operation->line}};
        if (effect.reads)
            g_array_append_val(accesses, access);
        access.kind = TK_ACCESS_DEFINITION;
        if (effect.writes)
            g_array_append_val(accesses, access);
    }
    return tk_flow_summarise(code->block_count, accesses,
                             (TkFlowPlace){0, code->operations[0].line});
}
