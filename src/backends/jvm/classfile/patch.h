/* Puts code between a method's instructions.
 *
 * What is put in must not branch, and must leave the stack, and the types of the locals, as it
 * found them. Stack map frames then stay true, and only move. Jumps and handlers lead to what comes
 * before their instruction, and so pass over the prologue and over what comes after the one before.
 */
#pragma once

#include "backends/jvm/classfile/bytecode.h"

typedef struct {
    TkBuffer before;
    TkBuffer after;
    bool is_dropped; /* what comes before it does its work */
} TkInsertion;

typedef struct {
    const TkBytecode *code;
    TkBuffer prologue;
    /* Runs as an exception leaves the method, with no locals. A constructor cannot have it. */
    TkBuffer unwinding;
    TkInsertion *insertions; /* for each operation */
    uint16_t extra_stack;
} TkPatch;

/* False if memory ran out. Clear it either way. */
bool tk_patch_start(const TkBytecode *code, TkPatch *patch);
void tk_patch_clear(TkPatch *patch);

/* The constants that a patch needs if it has code for unwinding; else zeros. */
typedef struct {
    uint16_t throwable;   /* the class */
    uint16_t frames_name; /* StackMapTable */
} TkUnwindingConstants;

/* Appends the method's new Code attribute. That fails if the code or a jump gets too long. Type
 * annotations within the code are dropped. */
void tk_patch_write(const TkPatch *patch, TkUnwindingConstants constants, TkBuffer *output);
