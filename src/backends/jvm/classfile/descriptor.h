/* The types in a descriptor, such as (I[Ljava/lang/String;)V. */
#pragma once

#include "backends/jvm/classfile/bytes.h"

/* The next parameter's type, which it passes; empty after the last. */
TkCursor tk_descriptor_next(TkCursor *descriptor);
TkCursor tk_descriptor_result(TkCursor descriptor);
/* The slots that all its parameters take. */
unsigned tk_descriptor_width(TkCursor descriptor);

/* A type's first letter, or V for none. */
char tk_descriptor_letter(TkCursor type);
/* How the stack holds it: I, J, F, D, L for any reference, or V. */
char tk_descriptor_kind(TkCursor type);

/* In each family of opcodes, such as the loads. A reference comes last. */
static inline unsigned tk_kind_position(char kind) {
    return kind == 'I' ? 0 : kind == 'J' ? 1 : kind == 'F' ? 2 : kind == 'D' ? 3 : 4;
}

static inline unsigned tk_kind_width(char kind) {
    return kind == 'J' || kind == 'D' ? 2 : 1;
}
