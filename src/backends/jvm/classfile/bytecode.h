/* A method's instructions and basic blocks. */
#pragma once

#include "backends/jvm/classfile/class.h"

/* The first of a family stands for those that follow it. */
enum {
    TK_OP_NOP = 0,
    TK_OP_ACONST_NULL = 1,
    TK_OP_ICONST_M1 = 2,
    TK_OP_ICONST_0 = 3,
    TK_OP_LCONST_0 = 9,
    TK_OP_FCONST_0 = 11,
    TK_OP_DCONST_0 = 14,
    TK_OP_BIPUSH = 16,
    TK_OP_SIPUSH = 17,
    TK_OP_LDC = 18,
    TK_OP_LDC_W = 19,
    TK_OP_LDC2_W = 20,
    TK_OP_ILOAD = 21,
    TK_OP_ALOAD = 25,
    TK_OP_ILOAD_0 = 26,
    TK_OP_ALOAD_0 = 42,
    TK_OP_ALOAD_3 = 45,
    TK_OP_IALOAD = 46,
    TK_OP_AALOAD = 50,
    TK_OP_SALOAD = 53,
    TK_OP_ISTORE = 54,
    TK_OP_ASTORE_3 = 78,
    TK_OP_IASTORE = 79,
    TK_OP_SASTORE = 86,
    TK_OP_POP = 87,
    TK_OP_POP2 = 88,
    TK_OP_DUP = 89,
    TK_OP_DUP2 = 92,
    TK_OP_SWAP = 95,
    TK_OP_IADD = 96,
    TK_OP_INEG = 116,
    TK_OP_ISHL = 120,
    TK_OP_IAND = 126,
    TK_OP_IINC = 132,
    TK_OP_I2L = 133,
    TK_OP_L2I = 136,
    TK_OP_I2B = 145,
    TK_OP_LCMP = 148,
    TK_OP_DCMPG = 152,
    TK_OP_IFEQ = 153,
    TK_OP_IF_ICMPEQ = 159,
    TK_OP_IF_ACMPEQ = 165,
    TK_OP_GOTO = 167,
    TK_OP_JSR = 168,
    TK_OP_RET = 169,
    TK_OP_TABLESWITCH = 170,
    TK_OP_LOOKUPSWITCH = 171,
    TK_OP_IRETURN = 172,
    TK_OP_ARETURN = 176,
    TK_OP_RETURN = 177,
    TK_OP_GETSTATIC = 178,
    TK_OP_PUTSTATIC = 179,
    TK_OP_GETFIELD = 180,
    TK_OP_PUTFIELD = 181,
    TK_OP_INVOKEVIRTUAL = 182,
    TK_OP_INVOKESTATIC = 184,
    TK_OP_INVOKEINTERFACE = 185,
    TK_OP_INVOKEDYNAMIC = 186,
    TK_OP_NEW = 187,
    TK_OP_NEWARRAY = 188,
    TK_OP_ANEWARRAY = 189,
    TK_OP_ARRAYLENGTH = 190,
    TK_OP_ATHROW = 191,
    TK_OP_CHECKCAST = 192,
    TK_OP_INSTANCEOF = 193,
    TK_OP_MONITORENTER = 194,
    TK_OP_MONITOREXIT = 195,
    TK_OP_WIDE = 196,
    TK_OP_MULTIANEWARRAY = 197,
    TK_OP_IFNULL = 198,
    TK_OP_IFNONNULL = 199,
    TK_OP_GOTO_W = 200,
    TK_OP_JSR_W = 201,
};

static inline bool tk_is_array_load(uint8_t opcode) {
    return opcode >= TK_OP_IALOAD && opcode <= TK_OP_SALOAD;
}

static inline bool tk_is_array_store(uint8_t opcode) {
    return opcode >= TK_OP_IASTORE && opcode <= TK_OP_SASTORE;
}

/* Of either, as tk_descriptor_kind() gives it. */
static inline char tk_element_kind(uint8_t opcode) {
    return "IJFDLIII"[opcode - (tk_is_array_load(opcode) ? TK_OP_IALOAD : TK_OP_IASTORE)];
}

static inline bool tk_is_call(uint8_t opcode) {
    return opcode >= TK_OP_INVOKEVIRTUAL && opcode <= TK_OP_INVOKEDYNAMIC;
}

/* Of a call. */
static inline bool tk_has_receiver(uint8_t opcode) {
    return opcode != TK_OP_INVOKESTATIC && opcode != TK_OP_INVOKEDYNAMIC;
}

/* lcmp and its kin. */
static inline bool tk_is_comparison(uint8_t opcode) {
    return opcode >= TK_OP_LCMP && opcode <= TK_OP_DCMPG;
}

#define TK_NO_OPERATION UINT32_MAX

typedef enum {
    TK_ENDING_NONE,
    TK_ENDING_BRANCH,
    TK_ENDING_JUMP,
    TK_ENDING_SWITCH,
    TK_ENDING_RETURN,
    TK_ENDING_THROW,
} TkEnding;

typedef struct {
    uint32_t offset;
    uint8_t opcode;
    TkCursor operands; /* of a switch, after its padding */
    TkEnding ending;
    uint32_t block;
    bool starts_block;
    bool is_handler;
    bool handles_itself; /* it lies at the start of a handler that covers it */
    uint16_t line;       /* 0 if unknown */
} TkOperation;

typedef struct {
    const TkClass *class;
    const TkJavaMethod *method;
    TkOperation *operations;
    uint32_t count;
    uint32_t block_count;
    uint32_t *index_at; /* for each offset and the end: an operation, `count`, or TK_NO_OPERATION */
} TkBytecode;

/* False if the code is damaged, or has the subroutines that Java 6 gave up. Clear it either way. */
bool tk_bytecode_read(const TkClass *class, const TkJavaMethod *method, TkBytecode *code);
void tk_bytecode_clear(TkBytecode *code);

/* TK_NO_OPERATION if none starts there. The end of the code gives `count`. */
uint32_t tk_bytecode_index_at(const TkBytecode *code, int64_t offset);

/* A branch or a jump has one target. A switch has its default, and then its cases in order of key.
 */
typedef struct {
    int32_t key;
    uint32_t operation;
} TkTarget;

uint32_t tk_bytecode_target_count(const TkOperation *operation);
TkTarget tk_bytecode_target(const TkBytecode *code, const TkOperation *operation, uint32_t number);

/* A method that is not javac's may put something else in the place of `this`. */
bool tk_bytecode_keeps_this(const TkBytecode *code);
/* Whether it jumps backwards. A switch never counts. */
bool tk_bytecode_turns_loop(const TkBytecode *code, uint32_t index);

/* The index of the constant that it names, or 0. */
uint16_t tk_operation_constant(const TkOperation *operation);

/* iinc both loads and stores. `kind` is as tk_descriptor_kind() gives it. */
typedef struct {
    bool is_load;
    bool is_store;
    char kind;
    uint16_t local;
    int16_t increment;
} TkLocalUse;

TkLocalUse tk_operation_local(const TkOperation *operation);
