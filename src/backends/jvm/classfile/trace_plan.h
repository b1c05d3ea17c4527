/* Which instructions write events into a trace. The agent rewrites by these rules, and the replay
 * waits by them.
 *
 * Whatever brings a value into a frame has an event, and so has whatever may throw for a reason
 * that its operands do not show. */
#pragma once

#include "backends/jvm/classfile/bytecode.h"

/* The same in every JVM. */
uint64_t tk_class_id(const TkClass *class);
uint64_t tk_method_id(uint64_t class_id, size_t method_index);

/* The site of an operation is this plus its index. */
static inline uint32_t tk_first_site(uint64_t method_id) {
    return (uint32_t)(method_id >> 32);
}

/* `this` is an argument too, but for a constructor, which tells it as it returns. */
static inline uint32_t tk_argument_site(uint64_t method_id, uint32_t position) {
    return tk_first_site(method_id) - 1 - position;
}

/* The type of the value that is logged after it, as tk_descriptor_kind() gives it: V if only its
 * success is logged, and 0 if nothing is. */
char tk_traced_result(const TkClass *class, const TkOperation *operation);
/* Whether it is a jump backwards, which has an event so that no loop is without one. */
bool tk_is_turn(const TkBytecode *code, uint32_t index);
/* The field that a getter of a library returns, which is an input as if it were read; or NULL. */
const char *tk_field_behind(const TkClass *class, const TkOperation *operation);
