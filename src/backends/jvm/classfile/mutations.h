/* The mutants of a method. The recorder lists them, and the agent finds the same ones in the same
 * bytes, and compiles them in. Raise TK_JAVA_MUTANTS_VERSION with any change to them. */
#pragma once

#include "backends/jvm/classfile/bytecode.h"

#define TK_JAVA_MUTANTS_VERSION "1"

typedef enum {
    /* Of a branch's TkRelation. They come together, and the last only for an order. */
    TK_MUTATION_NEVER,
    TK_MUTATION_ALWAYS,
    TK_MUTATION_NEGATED,
    TK_MUTATION_SHIFTED,

    TK_MUTATION_NARROWED,     /* two longs are compared as ints */
    TK_MUTATION_OPERATOR,     /* the detail is another opcode */
    TK_MUTATION_LEFT_OPERAND, /* or the only one */
    TK_MUTATION_REVERSED,     /* an increment */
    TK_MUTATION_NUMBER,       /* as tk_mutated_number() gives it */
    TK_MUTATION_TEXT,         /* a string loses its first character; an empty one gains one */
    TK_MUTATION_NO_CASE,      /* the detail is the number of a switch's target */
    TK_MUTATION_FIRST_CASE,
    TK_MUTATION_LEFT_OUT,      /* a store, an increment or a call, which then gives 0 or null */
    TK_MUTATION_NOTHING_MADE,  /* `new` gives null */
    TK_MUTATION_RECEIVER,      /* in place of the call */
    TK_MUTATION_ARGUMENT,      /* likewise; the detail is its position */
    TK_MUTATION_ZERO_ARGUMENT, /* the last one is 0 or null */
    TK_MUTATION_ZERO_RESULT,
    TK_MUTATION_TRUE_RESULT,
    TK_MUTATION_EMPTY_RESULT, /* the detail is a row of tk_empty_results */
} TkMutationKind;

typedef struct {
    TkMutationKind kind;
    uint32_t operation;
    uint32_t detail;
} TkMutation;

typedef struct {
    TkBuffer rows; /* of TkMutation, by operation */
    /* It stands for the method, and stays the same in every build. The keys of the mutants follow
     * it, and differ from it only in the bits of TK_JAVA_ORDINAL_MASK. */
    uint64_t key;
} TkMutations;

enum {
    TK_JAVA_ORDINAL_MASK = (1 << 18) - 1
};

/* There are none in generated or damaged code, nor in a static initialiser. */
TkMutations tk_mutations_find(const TkBytecode *code);
void tk_mutations_clear(TkMutations *mutations);

static inline uint32_t tk_mutations_count(const TkMutations *mutations) {
    return mutations->rows.size / sizeof(TkMutation);
}

static inline TkMutation tk_mutations_get(const TkMutations *mutations, uint32_t index) {
    return ((const TkMutation *)(const void *)mutations->rows.bytes)[index];
}

static inline uint64_t tk_mutation_key(const TkMutations *mutations, uint32_t index) {
    return mutations->key + 1 + index;
}

typedef struct {
    char kind; /* as tk_descriptor_kind() gives it; 0 if it is no number */
    int64_t integer;
    double real;
} TkNumber;

/* The constant that an operation pushes. */
TkNumber tk_operation_number(const TkClass *class, const TkOperation *operation);
/* The next one; but 1 becomes 0, as it may stand for true. */
TkNumber tk_mutated_number(TkNumber number);
/* The string that an operation pushes; its `next` is NULL if it pushes none. */
TkCursor tk_operation_text(const TkClass *class, const TkOperation *operation);

/* An instruction, or a static method, or both in turn give the value. */
typedef struct {
    const char *type;
    const char *words;
    uint8_t opcode;
    const char *owner;
    const char *signature;
} TkEmptyResult;

extern const TkEmptyResult tk_empty_results[];
