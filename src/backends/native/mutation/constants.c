/* Numbers, characters and strings change. Compared constants are with the conditions. */
#include "backends/native/mutation/function.h"

#include <string.h>

enum {
    LONGEST_QUOTE = 40
};

/* The start of a string of the program's, as C would write it; NULL if the address holds none. */
static char *quote_string(const TkImage *image, guint64 address) {
    if (tk_image_memory(image, address) != TK_MEMORY_CONSTANTS)
        return NULL;
    g_autoptr(GString) text = g_string_new(NULL);
    for (const guint8 *byte = NULL; (byte = tk_image_bytes(image, address++, 1)) && *byte;) {
        if (!g_ascii_isprint(*byte) && !g_ascii_isspace(*byte) && *byte < 0x80)
            return NULL;
        if (text->len == LONGEST_QUOTE) {
            g_string_append(text, "...");
            break;
        }
        g_string_append_c(text, (char)*byte);
    }
    return text->len > 0 ? g_strescape(text->str, NULL) : NULL;
}

/* What an operand points to by the instruction's own address; else 0. */
static guint64 relative_address(const TkStep *step, const cs_x86_op *operand) {
    return operand->type == X86_OP_MEM && operand->mem.base == X86_REG_RIP
               ? step->instruction->address + step->instruction->size + operand->mem.disp
               : 0;
}

/* The linker lets strings share their bytes, so the text stays, and the pointer to it moves. */
static gboolean change_string(const TkMutatedFunction *function, const TkStep *step,
                              const cs_x86_op *source) {
    gboolean is_absolute = source->type == X86_OP_IMM && !function->image->is_position_independent;
    guint64 address = step->instruction->id == X86_INS_LEA ? relative_address(step, source)
                      : is_absolute                        ? (guint64)source->imm
                                                           : 0;
    g_autofree char *text = address ? quote_string(function->image, address) : NULL;
    if (text && tk_step_has_sign(step, "\"ABCDEFGHIJKLMNOPQRSTUVWXYZ")) {
        TkReplacementCode code = tk_step_copy(step, "string");
        guint32 pointer = 0;
        guint8 *bytes = code.bytes + code.size - (is_absolute ? step->x86->encoding.imm_size : 4);
        memcpy(&pointer, bytes, sizeof pointer);
        memcpy(bytes, &(guint32){pointer + 1}, sizeof pointer);
        tk_mutate(function, step, code, "\"%s\" loses its first character", text);
    }
    return address && tk_image_memory(function->image, address) != TK_MEMORY_NONE;
}

static void change_float(const TkMutatedFunction *function, const TkStep *step,
                         const cs_x86_op *source) {
    guint id = step->instruction->id;
    guint64 address = relative_address(step, source);
    const guint8 *bytes = tk_image_bytes(function->image, address, source->size);
    guint number = tk_step_target(step) - X86_REG_XMM0;
    if ((id != X86_INS_MOVSD && id != X86_INS_MOVSS) || !bytes || number >= 8 ||
        tk_image_memory(function->image, address) != TK_MEMORY_CONSTANTS)
        return;
    union {
        double wide;
        float narrow;
    } value = {0};
    memcpy(&value, bytes, MIN(source->size, sizeof value));
    TkReplacementCode xorps = {"constant", {0x0f, 0x57, 0xc0 | number << 3 | number}, 3};
    tk_mutate(function, step, xorps, "the constant %g becomes 0",
              id == X86_INS_MOVSD ? value.wide : value.narrow);
}

/* Before a call, %eax has the number of arguments that are floats. */
static gboolean is_written_by_programmer(const TkMutatedFunction *function, const TkStep *step) {
    const TkStep *next = tk_step_beside(function, step, 1);
    if (tk_step_target(step) == X86_REG_RSP ||
        (next && next->callee && tk_step_target(step) == X86_REG_RAX))
        return FALSE;
    if (g_str_has_prefix(step->instruction->mnemonic, "mov"))
        return TRUE;
    static const char *const operations[] = {"add", "sub", "and", "or",   "xor", "imul",
                                             "shl", "shr", "sar", "test", NULL};
    return g_strv_contains(operations, step->instruction->mnemonic) &&
           tk_step_has_sign(step, "+-*/%&|^<>") &&
           tk_step_has_sign(step, "0123456789'ABCDEFGHIJKLMNOPQRSTUVWXYZ");
}

void tk_mutate_constants(const TkMutatedFunction *function, const TkStep *step) {
    if (step->x86->op_count < 2 || step->instruction->id == X86_INS_CMP)
        return;
    const cs_x86_op *source = &step->x86->operands[step->x86->op_count - 1];
    change_float(function, step, source);
    if (change_string(function, step, source) || source->type != X86_OP_IMM ||
        !is_written_by_programmer(function, step))
        return;
    /* 2 would be as true as 1. */
    int distance = source->imm == 1 ? -1 : 1;
    TkReplacementCode code = tk_step_copy(step, "constant");
    if (!tk_step_shift_constant(step, distance, &code))
        return;
    g_autofree char *before = tk_describe_constant(step, source->imm);
    g_autofree char *after = tk_describe_constant(step, (gint64)((guint64)source->imm + distance));
    tk_mutate(function, step, code, "the constant %s becomes %s", before, after);
}
