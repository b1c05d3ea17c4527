/* One function of a linked program, as the mutation operators see it: the compiler's own
 * instructions, without the probes between them.
 *
 * A mutant replaces one instruction by code that is no longer, so nothing has to move and no second
 * build is needed. Machine code also holds much that only the compiler wrote, such as the
 * arithmetic of addresses. So an operator asks whether the source line has the sign that it would
 * change. */
#pragma once

#include "backends/native/binary/image.h"
#include "backends/native/description.h"
#include "backends/native/wire/trial.h"
#include "suite/suite.h"

#include <capstone.h>

typedef struct {
    cs_insn *instruction;
    const cs_x86 *x86;
    guint opcode; /* where that is among its bytes, after any prefixes */
    guint32 block;
    guint32 ordinal;    /* within its block */
    TkPlace place;      /* without a file if it must not be mutated */
    const char *line;   /* of source, without comments, strings and `->`; NULL if it is unknown */
    guint32 comparison; /* the site of the probe that reads its operands; or TK_NO_SITE */
    const char *callee; /* if it is a call, as the assembly had it */
    gboolean gives_result;
} TkStep;

typedef struct {
    const TkImage *image;
    const TkFunction *function;
    const TkDescription *description;
    const TkSites *sites;
    csh capstone;
    GArray *steps;  /* of TkStep, in order */
    GArray *blocks; /* of guint32: their sites */
    /* Takes each mutant, and what to write for it. */
    void (*add)(gpointer data, const TkMutant *mutant, const TkWirePatch *patch);
    gpointer data;
} TkMutatedFunction;

/* NULL beyond the step's block. */
const TkStep *tk_step_beside(const TkMutatedFunction *function, const TkStep *step, int distance);
/* The block that an edge leads to from this one: the next in the file, or else the other. Gives
 * TK_FLOW_ENTRY if there is none. */
guint32 tk_block_successor(const TkMutatedFunction *function, guint32 block, gboolean is_next);

/* Whether its line has one of these characters, or may have, as within a macro. */
gboolean tk_step_has_sign(const TkStep *step, const char *signs);
/* Registers go by their 64-bit names. */
gboolean tk_step_reads(const TkMutatedFunction *function, const TkStep *step, x86_reg whole);
x86_reg tk_whole_register(x86_reg part);
/* X86_REG_INVALID unless its first operand is a register. */
x86_reg tk_step_target(const TkStep *step);

typedef struct {
    const char *id; /* the operator's, in the mutant's name */
    guint8 bytes[TK_WIRE_LONGEST_INSTRUCTION];
    guint size; /* the rest of the instruction becomes NOPs */
    TkMutantNeed need;
} TkReplacementCode;

/* A copy of the instruction, to be changed. */
TkReplacementCode tk_step_copy(const TkStep *step, const char *id);
/* Does nothing if the code is too long, or the step must not be mutated. */
void tk_mutate(const TkMutatedFunction *function, const TkStep *step, TkReplacementCode code,
               const char *change, ...) G_GNUC_PRINTF(4, 5);

/* Changes the constant at the instruction's end by a little. Fails if that does not fit. */
gboolean tk_step_shift_constant(const TkStep *step, int distance, TkReplacementCode *code);
/* Such as "43", or "'+'" on a line that has characters. The caller frees it. */
char *tk_describe_constant(const TkStep *step, gint64 value);

/* The operators, each in a file of its name. */
typedef void TkOperator(const TkMutatedFunction *function, const TkStep *step);

TkOperator tk_mutate_arithmetic;
TkOperator tk_mutate_calls;
TkOperator tk_mutate_conditions;
TkOperator tk_mutate_constants;
TkOperator tk_mutate_results;
TkOperator tk_mutate_stores;
