/* One operation takes the place of another. */
#include "backends/native/mutation/function.h"

#include <string.h>

/* Most operations have their number in three bits of the opcode, or of the byte after it. */
enum {
    NUMBER_SHIFT = 3,
    NUMBER_MASK = 7 << NUMBER_SHIFT,
    FIRST_GROUP_OPCODE = 0x80,
    NO_NUMBER = -1,
};

static const struct {
    x86_insn id;
    int number; /* of the operation that replaces it; NO_NUMBER if it is left out */
    const char *signs;
    const char *change;
} swaps[] = {
    {X86_INS_ADD, 5, "+-", "an addition becomes a subtraction"},
    {X86_INS_SUB, 0, "+-", "a subtraction becomes an addition"},
    {X86_INS_AND, 1, "&%", "`&` becomes `|`"},
    {X86_INS_OR, 4, "|", "`|` becomes `&`"},
    {X86_INS_XOR, 1, "^", "`^` becomes `|`"},
    {X86_INS_SHL, 5, "<*", "a shift to the left goes to the right"},
    {X86_INS_SHR, 4, ">/", "a shift to the right goes to the left"},
    {X86_INS_SAR, 4, ">/", "a shift to the right goes to the left"},
    {X86_INS_INC, 1, "+", "an increment becomes a decrement"},
    {X86_INS_DEC, 0, "-", "a decrement becomes an increment"},
    {X86_INS_INC, NO_NUMBER, "+", "an increment is left out"},
    {X86_INS_DEC, NO_NUMBER, "-", "a decrement is left out"},
    {X86_INS_NEG, NO_NUMBER, "-", "a `-` before a value is left out"},
    {X86_INS_NOT, NO_NUMBER, "~", "a `~` is left out"},
    {X86_INS_IMUL, NO_NUMBER, "*", "a multiplication is left out"},
    {X86_INS_IDIV, NO_NUMBER, "/%", "a division is left out"},
    {X86_INS_DIV, NO_NUMBER, "/%", "a division is left out"},
};

static const struct {
    const char *stem;
    guint8 opcode;
    guint8 other;
    const char *change;
} float_swaps[] = {
    {"add", 0x58, 0x5c, "an addition becomes a subtraction"},
    {"sub", 0x5c, 0x58, "a subtraction becomes an addition"},
    {"mul", 0x59, 0x5e, "a multiplication becomes a division"},
    {"div", 0x5e, 0x59, "a division becomes a multiplication"},
};

static gboolean is_frame(x86_reg whole) {
    return whole == X86_REG_RSP || whole == X86_REG_RBP;
}

static void swap_integers(const TkMutatedFunction *function, const TkStep *step) {
    const cs_x86_op *operands = step->x86->operands;
    gboolean is_with_itself = step->x86->op_count == 2 && operands[0].type == X86_OP_REG &&
                              operands[1].type == X86_OP_REG && operands[0].reg == operands[1].reg;
    for (gsize row = 0; row < G_N_ELEMENTS(swaps); row++) {
        if (swaps[row].id != step->instruction->id || tk_step_target(step) == X86_REG_RSP ||
            !tk_step_has_sign(step, swaps[row].signs) ||
            (is_with_itself && swaps[row].id != X86_INS_IMUL))
            continue;
        TkReplacementCode code =
            tk_step_copy(step, swaps[row].number == NO_NUMBER ? "none" : "operator");
        guint8 *byte = &code.bytes[step->opcode + (code.bytes[step->opcode] >= FIRST_GROUP_OPCODE)];
        if (swaps[row].number == NO_NUMBER)
            code.size = 0;
        else
            *byte = (*byte & ~NUMBER_MASK) | swaps[row].number << NUMBER_SHIFT;
        tk_mutate(function, step, code, "%s", swaps[row].change);
    }
}

static void swap_floats(const TkMutatedFunction *function, const TkStep *step) {
    const char *name = step->instruction->mnemonic + (step->instruction->mnemonic[0] == 'v');
    guint position = step->x86->encoding.modrm_offset - 1U;
    for (gsize row = 0; row < G_N_ELEMENTS(float_swaps); row++) {
        TkReplacementCode code = tk_step_copy(step, "operator");
        if (!g_str_has_prefix(name, float_swaps[row].stem) || strlen(name) != strlen("addsd") ||
            position >= code.size || code.bytes[position] != float_swaps[row].opcode)
            continue;
        code.bytes[position] = float_swaps[row].other;
        tk_mutate(function, step, code, "%s", float_swaps[row].change);
    }
}

/* Compilers add a small constant with `lea` where they need the old value too. */
static void swap_offset(const TkMutatedFunction *function, const TkStep *step) {
    const x86_op_mem *address = &step->x86->operands[1].mem;
    if (step->instruction->id != X86_INS_LEA || step->x86->encoding.disp_size != 1 ||
        is_frame(address->base) || address->disp == 0 || address->disp == G_MININT8 ||
        !tk_step_has_sign(step, "+-"))
        return;
    TkReplacementCode code = tk_step_copy(step, "operator");
    code.bytes[code.size - 1] = (guint8)-address->disp;
    tk_mutate(function, step, code, "%s", swaps[address->disp < 0].change);
}

void tk_mutate_arithmetic(const TkMutatedFunction *function, const TkStep *step) {
    swap_integers(function, step);
    swap_floats(function, step);
    swap_offset(function, step);
}
