/* The calls that go into rewritten classes: static methods of the classes under java/. */
#pragma once

#include "backends/jvm/classfile/editor.h"

#define TK_AGENT_CLASS "java/lang/TestkinAgent"
#define TK_PROBE_CLASS "java/lang/TestkinProbe"
#define TK_EVENTS_CLASS "java/lang/TestkinEvents"
#define TK_KINDS_CLASS "java/lang/TestkinKinds"
#define TK_SWITCHES_CLASS "java/lang/TestkinSwitches"
#define TK_TRACE_CLASS "java/lang/TestkinTrace"

enum {
    /* No probe pushes more. */
    TK_PROBE_STACK = 4,
    TK_MOST_CALLEES = 64,
};

/* Adds each callee to a class's constants once. Starts with only `editor` set. */
typedef struct {
    TkEditor *editor;
    const char *signatures[TK_MOST_CALLEES];
    uint16_t constants[TK_MOST_CALLEES];
    size_t count;
} TkCaller;

/* `signature` is a name and a descriptor, such as "hit(I)V", and must be a constant. */
void tk_emit_call(TkCaller *caller, TkBuffer *code, const char *owner, const char *signature);
/* Before each return, and as an exception leaves. The callee takes no argument. */
void tk_emit_at_exits(TkCaller *caller, TkPatch *patch, const char *owner, const char *signature);
void tk_emit_constant(TkBuffer *code, uint16_t constant);
/* `family` is TK_OP_ILOAD or TK_OP_ISTORE. */
void tk_emit_local(TkBuffer *code, uint8_t family, char kind, uint32_t local);
/* Returns its position, which it is landed by once its target is known. */
size_t tk_begin_jump(TkBuffer *code, uint8_t opcode);
void tk_land_jump(TkBuffer *code, size_t jump, size_t target);
/* Copies both operands of a branch, or the one and a zero or null. Returns whether they are
 * objects.
 */
bool tk_emit_operands(TkBuffer *code, uint8_t opcode);
