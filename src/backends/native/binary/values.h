/* Which addresses registers hold, by constant propagation. It tells which stack slot or global an
 * operand is, and which table an indirect jump goes through. */
#pragma once

#include "backends/native/binary/code.h"

typedef enum {
    TK_VALUE_UNKNOWN,
    TK_VALUE_CONSTANT,
    /* From the stack pointer as it was on entry (anchor 0), or after the instruction at `anchor`
     * moved it by an unknown amount. */
    TK_VALUE_STACK,
    TK_VALUE_IMPORT,      /* from the address that the loader put at `anchor` */
    TK_VALUE_TABLE_ENTRY, /* from some entry of the table at `anchor` */
} TkValueKind;

/* `offset` bytes from what the other fields name. */
typedef struct {
    TkValueKind kind;
    guint32 entry_size;
    guint64 anchor;
    guint64 offset;
} TkValue;

typedef struct {
    gboolean is_reached;
    TkValue registers[TK_ADDRESS_REGISTERS];
} TkValues;

/* The values at the start of each block. The caller frees them. Sorts the code's arcs. */
TkValues *tk_values_solve(const TkCode *code);
/* Gives values to the blocks that no arc from the entry reaches, such as exception handlers. They
 * are taken to have the stack frame that the first block set up. */
void tk_values_complete(const TkCode *code, TkValues *starts);

/* Moves `values` past an instruction. */
void tk_values_step(TkValues *values, const TkImage *image, const TkInstruction *instruction);
TkValue tk_values_evaluate(const TkValues *values, const TkImage *image,
                           const TkExpression *expression);
/* Where a memory operand lies. */
TkValue tk_values_address(const TkValues *values, const TkExpression *expression);
