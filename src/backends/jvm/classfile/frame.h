/* The types of the locals and of the stack at each instruction, as the JVM's verifier sees them.
 *
 * A class file states them wherever a jump or a handler leads. So all others follow from running
 * the instructions in their order, and no two types ever have to be merged. */
#pragma once

#include "backends/jvm/classfile/bytecode.h"

/* As a StackMapTable numbers them. */
typedef enum {
    TK_TYPE_TOP, /* nothing, or the second half of a long or a double */
    TK_TYPE_INTEGER,
    TK_TYPE_FLOAT,
    TK_TYPE_DOUBLE,
    TK_TYPE_LONG,
    TK_TYPE_NULL,
    TK_TYPE_UNINITIALISED_THIS,
    TK_TYPE_OBJECT,
    TK_TYPE_UNINITIALISED,
} TkTypeTag;

/* The kinds of frame in that table. The first of a family stands for those that follow it. */
enum {
    TK_FRAME_SAME_WITH_ITEM = 64,
    TK_FRAME_RESERVED = 128,
    TK_FRAME_SAME_WITH_ITEM_EXTENDED = 247,
    TK_FRAME_SAME_EXTENDED = 251,
    TK_FRAME_FULL = 255,
};

typedef struct {
    TkTypeTag tag;
    uint16_t offset; /* of the `new` that made an uninitialised one */
    bool is_array;   /* of what `name` names */
    TkCursor name;   /* of an object's class */
} TkType;

static inline unsigned tk_type_width(TkType type) {
    return type.tag == TK_TYPE_LONG || type.tag == TK_TYPE_DOUBLE ? 2 : 1;
}

bool tk_types_equal(TkType first, TkType second);

typedef struct {
    TkType *slots;
    uint32_t count;
    uint32_t capacity;
} TkTypes;

typedef struct {
    const TkBytecode *code;
    TkTypes locals;
    TkTypes stack;
    bool is_known;  /* not so in a method with jumps from before Java 6, which states no frames */
    bool is_stated; /* at the operation that it has come to */
    bool has_failed;

    TkTypes stated_locals; /* of the latest stated frame, from which the next one follows */
    TkCursor table;        /* the frames that are still to come */
    int64_t stated_offset;
} TkFrame;

/* Clear it even if it has failed. */
TkFrame tk_frame_start(const TkBytecode *code);
void tk_frame_clear(TkFrame *frame);

/* Call both for each operation in turn. After the first, the frame holds just before the operation;
 * after the second, just after it. */
void tk_frame_arrive(TkFrame *frame, const TkOperation *operation);
void tk_frame_run(TkFrame *frame, const TkOperation *operation);

/* Reads the start of a frame in a table, and advances `offset` to it. A short kind comes back as
 * its extended one. */
uint8_t tk_frame_read_kind(TkCursor *table, int64_t *offset);

/* What lies so many slots below the top of the stack; TK_TYPE_TOP if there is nothing. */
TkType tk_frame_peek(const TkFrame *frame, uint32_t depth);
