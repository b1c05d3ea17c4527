#include "backends/jvm/classfile/bytecode.h"

#include <stdlib.h>

enum {
    LONGEST_CODE = UINT16_MAX
};

/* The bytes of each opcode's operands, twenty opcodes a line; `-` where that varies. */
static const char operand_sizes[] = "00000000000000001212"
                                    "21111100000000000000"
                                    "00000000000000111110"
                                    "00000000000000000000"
                                    "00000000000000000000"
                                    "00000000000000000000"
                                    "00000000000020000000"
                                    "00000000000002222222"
                                    "2222222221--00000022"
                                    "2222244212002200-322"
                                    "44";

static TkEnding ending_of(uint8_t opcode) {
    if ((opcode >= TK_OP_IFEQ && opcode < TK_OP_GOTO) || opcode == TK_OP_IFNULL ||
        opcode == TK_OP_IFNONNULL)
        return TK_ENDING_BRANCH;
    if (opcode == TK_OP_GOTO || opcode == TK_OP_GOTO_W)
        return TK_ENDING_JUMP;
    if (opcode == TK_OP_TABLESWITCH || opcode == TK_OP_LOOKUPSWITCH)
        return TK_ENDING_SWITCH;
    if (opcode >= TK_OP_IRETURN && opcode <= TK_OP_RETURN)
        return TK_ENDING_RETURN;
    return opcode == TK_OP_ATHROW ? TK_ENDING_THROW : TK_ENDING_NONE;
}

static int32_t word_at(TkCursor cursor, size_t word) {
    tk_cursor_take(&cursor, 4 * word);
    return (int32_t)tk_cursor_number(&cursor, 4);
}

/* Negative if it makes no sense. */
static int64_t case_count(uint8_t opcode, TkCursor operands) {
    if (opcode == TK_OP_LOOKUPSWITCH)
        return word_at(operands, 1);
    return (int64_t)word_at(operands, 2) - word_at(operands, 1) + 1;
}

static bool read_operation(TkCursor *cursor, TkOperation *operation) {
    uint8_t opcode = operation->opcode = tk_cursor_number(cursor, 1);
    if (opcode >= TK_OP_JSR_W || opcode == TK_OP_JSR || opcode == TK_OP_RET)
        return false;
    operation->ending = ending_of(opcode);
    size_t size = operand_sizes[opcode] - '0';
    if (opcode == TK_OP_WIDE) {
        size = tk_cursor_left(cursor) > 0 && *cursor->next == TK_OP_IINC ? 5 : 3;
    } else if (operation->ending == TK_ENDING_SWITCH) {
        tk_cursor_take(cursor, 3 - operation->offset % 4);
        int64_t cases = case_count(opcode, *cursor);
        if (cases < 0)
            return false;
        size = opcode == TK_OP_LOOKUPSWITCH ? 8 + 8 * cases : 12 + 4 * cases;
    }
    operation->operands = tk_cursor_take(cursor, size);
    return !cursor->has_failed;
}

uint32_t tk_bytecode_index_at(const TkBytecode *code, int64_t offset) {
    return offset >= 0 && (size_t)offset <= tk_cursor_left(&code->method->code)
               ? code->index_at[offset]
               : TK_NO_OPERATION;
}

uint32_t tk_bytecode_target_count(const TkOperation *operation) {
    if (operation->ending == TK_ENDING_SWITCH)
        return 1 + case_count(operation->opcode, operation->operands);
    return operation->ending == TK_ENDING_BRANCH || operation->ending == TK_ENDING_JUMP;
}

TkTarget tk_bytecode_target(const TkBytecode *code, const TkOperation *operation, uint32_t number) {
    TkCursor operands = operation->operands;
    int32_t key = 0;
    int32_t distance = word_at(operands, 0);
    if (tk_cursor_left(&operands) == 2) {
        distance = (int16_t)tk_cursor_number(&operands, 2);
    } else if (number > 0 && operation->opcode == TK_OP_TABLESWITCH) {
        key = (int32_t)(word_at(operands, 1) + (int64_t)number - 1);
        distance = word_at(operands, 2 + number);
    } else if (number > 0) {
        key = word_at(operands, 2 * (size_t)number);
        distance = word_at(operands, 2 * (size_t)number + 1);
    }
    return (TkTarget){key, tk_bytecode_index_at(code, (int64_t)operation->offset + distance)};
}

bool tk_bytecode_turns_loop(const TkBytecode *code, uint32_t index) {
    const TkOperation *operation = &code->operations[index];
    return operation->ending != TK_ENDING_SWITCH && tk_bytecode_target_count(operation) > 0 &&
           tk_bytecode_target(code, operation, 0).operation <= index;
}

uint16_t tk_operation_constant(const TkOperation *operation) {
    uint8_t opcode = operation->opcode;
    TkCursor operands = operation->operands;
    bool names_one = opcode == TK_OP_LDC_W || opcode == TK_OP_LDC2_W ||
                     (opcode >= TK_OP_GETSTATIC && opcode <= TK_OP_NEW) ||
                     opcode == TK_OP_ANEWARRAY || opcode == TK_OP_CHECKCAST ||
                     opcode == TK_OP_INSTANCEOF || opcode == TK_OP_MULTIANEWARRAY;
    return tk_cursor_number(&operands, opcode == TK_OP_LDC ? 1 : names_one ? 2 : 0);
}

TkLocalUse tk_operation_local(const TkOperation *operation) {
    TkCursor operands = operation->operands;
    size_t size = operation->opcode == TK_OP_WIDE ? 2 : 1;
    uint8_t opcode = size == 2 ? tk_cursor_number(&operands, 1) : operation->opcode;
    uint16_t local = tk_cursor_number(&operands, size);
    if (opcode == TK_OP_IINC) {
        uint64_t bits = tk_cursor_number(&operands, size);
        return (TkLocalUse){true, true, 'I', local, size == 2 ? (int16_t)bits : (int8_t)bits};
    }
    bool is_store = opcode >= TK_OP_ISTORE && opcode <= TK_OP_ASTORE_3;
    int load = opcode - (is_store ? TK_OP_ISTORE - TK_OP_ILOAD : 0);
    if (load < TK_OP_ILOAD || load > TK_OP_ALOAD_3)
        return (TkLocalUse){0};
    if (load <= TK_OP_ALOAD)
        return (TkLocalUse){!is_store, is_store, "IJFDL"[load - TK_OP_ILOAD], local};
    int number = load - TK_OP_ILOAD_0;
    return (TkLocalUse){!is_store, is_store, "IJFDL"[number / 4], number % 4};
}

bool tk_bytecode_keeps_this(const TkBytecode *code) {
    for (uint32_t index = 0; index < code->count; index++) {
        TkLocalUse use = tk_operation_local(&code->operations[index]);
        if (use.is_store && use.local == 0)
            return false;
    }
    return true;
}

static bool mark_targets(TkBytecode *code) {
    for (uint32_t index = 0; index < code->count; index++) {
        const TkOperation *operation = &code->operations[index];
        code->operations[index + 1].starts_block |= operation->ending != TK_ENDING_NONE;
        for (uint32_t number = 0; number < tk_bytecode_target_count(operation); number++) {
            uint32_t target = tk_bytecode_target(code, operation, number).operation;
            if (target >= code->count)
                return false;
            code->operations[target].starts_block = true;
        }
    }
    TkEnding last = code->operations[code->count - 1].ending;
    return last != TK_ENDING_NONE && last != TK_ENDING_BRANCH;
}

static bool mark_handlers(TkBytecode *code) {
    for (TkCursor rows = code->method->handlers; tk_cursor_left(&rows) > 0;
         tk_cursor_take(&rows, 2)) {
        uint32_t first = tk_bytecode_index_at(code, (int64_t)tk_cursor_number(&rows, 2));
        uint32_t end = tk_bytecode_index_at(code, (int64_t)tk_cursor_number(&rows, 2));
        uint32_t handler = tk_bytecode_index_at(code, (int64_t)tk_cursor_number(&rows, 2));
        if (first >= code->count || end > code->count || handler >= code->count)
            return false;
        code->operations[handler].starts_block = code->operations[handler].is_handler = true;
        for (uint32_t index = handler; first <= handler && index < end; index++)
            code->operations[index].handles_itself = true;
    }
    return true;
}

static void mark_lines(TkBytecode *code) {
    TkCursor attributes = code->method->attributes;
    for (size_t count = tk_cursor_number(&attributes, 2); count > 0; count--) {
        TkAttribute attribute = tk_class_read_attribute(code->class, &attributes);
        TkCursor *rows = &attribute.body;
        size_t row_count =
            tk_text_equals(attribute.name, "LineNumberTable") ? tk_cursor_number(rows, 2) : 0;
        for (; row_count > 0 && !rows->has_failed; row_count--) {
            uint32_t index = tk_bytecode_index_at(code, (int64_t)tk_cursor_number(rows, 2));
            uint16_t line = tk_cursor_number(rows, 2);
            if (index < code->count)
                code->operations[index].line = line;
        }
    }
}

/* A call may throw, so the line after it starts a block. Else the lines that an exception passed
 * over would seem to have run. */
static void number_blocks(TkBytecode *code) {
    bool has_call = false;
    code->operations[0].starts_block = true;
    for (uint32_t index = 0; index < code->count; index++) {
        TkOperation *operation = &code->operations[index];
        if (index > 0 && operation->line == 0)
            operation->line = operation[-1].line;
        operation->starts_block |= has_call && operation->line != operation[-1].line;
        code->block_count += operation->starts_block;
        operation->block = code->block_count - 1;
        has_call =
            (has_call && !operation->starts_block) || (operation->opcode >= TK_OP_INVOKEVIRTUAL &&
                                                       operation->opcode <= TK_OP_INVOKEINTERFACE);
    }
}

bool tk_bytecode_read(const TkClass *class, const TkJavaMethod *method, TkBytecode *code) {
    size_t size = tk_cursor_left(&method->code);
    *code = (TkBytecode){class, method};
    if (size == 0 || size > LONGEST_CODE)
        return false;
    code->operations = calloc(size + 1, sizeof *code->operations);
    code->index_at = malloc((size + 1) * sizeof *code->index_at);
    if (!code->operations || !code->index_at)
        return false;
    for (size_t offset = 0; offset < size; offset++)
        code->index_at[offset] = TK_NO_OPERATION;
    for (TkCursor cursor = method->code; tk_cursor_left(&cursor) > 0; code->count++) {
        TkOperation *operation = &code->operations[code->count];
        operation->offset = cursor.next - method->code.next;
        code->index_at[operation->offset] = code->count;
        if (!read_operation(&cursor, operation))
            return false;
    }
    code->index_at[size] = code->count;
    if (!mark_targets(code) || !mark_handlers(code))
        return false;
    mark_lines(code);
    number_blocks(code);
    return true;
}

void tk_bytecode_clear(TkBytecode *code) {
    free(code->operations);
    free(code->index_at);
    *code = (TkBytecode){0};
}
