/* The one interface to an instruction set. A new one is a file that defines a TkInstructionSet, and
 * a row in the table of image.c. */
#pragma once

#include "record/flow/flow.h"

enum {
    /* Registers are numbered from 0 to 63, and those that can hold an address come first. */
    TK_ADDRESS_REGISTERS = 16,
    TK_REGISTERS = 64,
    TK_NO_REGISTER = G_MAXUINT8,
};

typedef guint64 TkRegisterSet;

#define TK_REGISTER(number) ((TkRegisterSet)1 << (number))

typedef enum {
    TK_CONTROL_NEXT,
    TK_CONTROL_CALL,
    TK_CONTROL_BRANCH,
    TK_CONTROL_JUMP,
    TK_CONTROL_INDIRECT_JUMP,
    TK_CONTROL_RETURN,
    TK_CONTROL_STOP,
} TkControl;

/* base + index * scale + displacement; or, with a size, that many bytes of memory there. What is
 * relative to the instruction has been made absolute. */
typedef struct {
    guint8 base;
    guint8 index;
    guint8 scale;
    guint8 size;
    gint64 displacement;
} TkExpression;

typedef struct {
    guint64 address;
    guint64 target; /* of a direct call, jump or branch; else 0 */
    guint8 size;
    TkControl control;
    gboolean is_filler; /* may be padding */

    TkRegisterSet reads;
    TkRegisterSet may_read; /* see TK_ACCESS_POSSIBLE_USE; of a jump, if it is a call */
    TkRegisterSet writes;
    TkRegisterSet clobbers;
    TkExpression memory; /* both registers absent and all else 0 if there is no such operand */
    gboolean reads_memory;
    gboolean writes_memory;

    /* The register that gets `value`, if the instruction is that simple. For an indirect jump,
     * `value` is where it leads. */
    guint8 assigned;
    TkExpression value;

    guint64 shape; /* a hash of all but its displacement, target and `immediate` */
    gint64 immediate;
    TkFlowPlace place; /* which decoders leave to their callers */
} TkInstruction;

typedef struct {
    guint16 machine; /* as in an ELF header */
    guint8 stack_pointer;
    gpointer (*new_decoder)(void);
    GDestroyNotify free_decoder;
    /* FALSE if the bytes begin with no instruction that it knows. */
    gboolean (*decode)(gpointer decoder, const guint8 *bytes, gsize size, guint64 address,
                       TkInstruction *instruction);
} TkInstructionSet;

extern const TkInstructionSet tk_x86_64;

static inline gboolean tk_instruction_falls_through(const TkInstruction *instruction) {
    return instruction->control == TK_CONTROL_NEXT || instruction->control == TK_CONTROL_CALL ||
           instruction->control == TK_CONTROL_BRANCH;
}

static inline gboolean tk_control_jumps(TkControl control) {
    return control == TK_CONTROL_BRANCH || control == TK_CONTROL_JUMP ||
           control == TK_CONTROL_INDIRECT_JUMP;
}

static inline const TkInstruction *tk_instruction_at(const GArray *instructions, guint index) {
    return &g_array_index(instructions, TkInstruction, index);
}
