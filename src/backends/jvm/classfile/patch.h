/* Puts code between a method's instructions.
 *
 * What is put in must leave the stack, and the types of the locals, as it found them. If it does
 * not branch, stack map frames then stay true, and only move. Jumps and handlers lead to what comes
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
    uint16_t extra_locals;
    /* A patch that branches states all frames itself, with tk_editor_state_frame(), and has no code
     * for unwinding. A row is an operation (4), a distance from the start of what comes before that
     * (4), and the locals and the stack as in a full frame. */
    TkBuffer frames;
    uint32_t frame_count;
} TkPatch;

/* False if memory ran out. Clear it either way. */
bool tk_patch_start(const TkBytecode *code, TkPatch *patch);
void tk_patch_clear(TkPatch *patch);

/* Each is 0 unless a patch needs it. */
typedef struct {
    uint16_t throwable;   /* the class, for code for unwinding */
    uint16_t frames_name; /* StackMapTable, for that or for frames */
} TkPatchConstants;

/* Appends the method's new Code attribute. That fails if the code or a jump gets too long. Type
 * annotations within the code are dropped. */
void tk_patch_write(const TkPatch *patch, TkPatchConstants constants, TkBuffer *output);
