#include "backends/native/mutation/function.h"

#include <string.h>

enum {
    NOP = 0x90
};

const TkStep *tk_step_beside(const TkMutatedFunction *function, const TkStep *step, int distance) {
    gint64 position = step - &g_array_index(function->steps, TkStep, 0) + distance;
    return position >= 0 && position < function->steps->len && step[distance].block == step->block
               ? step + distance
               : NULL;
}

guint32 tk_block_successor(const TkMutatedFunction *function, guint32 block, gboolean is_next) {
    const GArray *edges = function->description->edges;
    for (guint index = 0; index < edges->len; index++) {
        TkFlowArc edge = g_array_index(edges, TkFlowArc, index);
        if (edge.from == block && (edge.to == block + 1) == is_next)
            return edge.to;
    }
    return TK_FLOW_ENTRY;
}

static gboolean calls_macro(const char *line) {
    for (const char *bracket = line; (bracket = strchr(bracket, '(')); bracket++) {
        if (bracket - line >= 2 && g_ascii_isupper(bracket[-2]) && !g_ascii_islower(bracket[-1]))
            return TRUE;
    }
    return FALSE;
}

gboolean tk_step_has_sign(const TkStep *step, const char *signs) {
    return !step->line || strpbrk(step->line, signs) || calls_macro(step->line);
}

x86_reg tk_whole_register(x86_reg part) {
    static const x86_reg names[][4] = {{X86_REG_RAX, X86_REG_EAX, X86_REG_AX, X86_REG_AL},
                                       {X86_REG_RCX, X86_REG_ECX, X86_REG_CX, X86_REG_CL},
                                       {X86_REG_RDX, X86_REG_EDX, X86_REG_DX, X86_REG_DL},
                                       {X86_REG_RSI, X86_REG_ESI, X86_REG_SI, X86_REG_SIL},
                                       {X86_REG_RDI, X86_REG_EDI, X86_REG_DI, X86_REG_DIL},
                                       {X86_REG_R8, X86_REG_R8D, X86_REG_R8W, X86_REG_R8B},
                                       {X86_REG_R9, X86_REG_R9D, X86_REG_R9W, X86_REG_R9B}};
    for (gsize row = 0; row < G_N_ELEMENTS(names); row++) {
        for (gsize width = 0; width < G_N_ELEMENTS(names[0]); width++) {
            if (names[row][width] == part)
                return names[row][0];
        }
    }
    return part;
}

gboolean tk_step_reads(const TkMutatedFunction *function, const TkStep *step, x86_reg whole) {
    cs_regs reads;
    cs_regs writes;
    guint8 read_count = 0;
    guint8 write_count = 0;
    cs_regs_access(function->capstone, step->instruction, reads, &read_count, writes, &write_count);
    for (guint index = 0; index < read_count; index++) {
        if (tk_whole_register(reads[index]) == whole)
            return TRUE;
    }
    return FALSE;
}

x86_reg tk_step_target(const TkStep *step) {
    return step->x86->op_count > 0 && step->x86->operands[0].type == X86_OP_REG
               ? tk_whole_register(step->x86->operands[0].reg)
               : X86_REG_INVALID;
}

TkReplacementCode tk_step_copy(const TkStep *step, const char *id) {
    TkReplacementCode code = {id, .size = step->instruction->size};
    memcpy(code.bytes, step->instruction->bytes, code.size);
    return code;
}

void tk_mutate(const TkMutatedFunction *function, const TkStep *step, TkReplacementCode code,
               const char *change, ...) {
    const cs_insn *original = step->instruction;
    if (!step->place.file || code.size > original->size)
        return;
    TkWirePatch patch = {.address = original->address, .size = original->size};
    memcpy(patch.original, original->bytes, original->size);
    memset(patch.mutated, NOP, original->size);
    memcpy(patch.mutated, code.bytes, code.size);

    va_list arguments;
    va_start(arguments, change);
    g_autofree char *words = g_strdup_vprintf(change, arguments);
    va_end(arguments);
    g_autofree char *label = g_strdup_printf("%u.%s", step->ordinal, code.id);
    g_autofree char *name = tk_site_name(function->function, TK_PART_BLOCK, step->block, label);
    TkMutant mutant = {.name = name,
                       .site = g_array_index(function->blocks, guint32, step->block),
                       .place = step->place,
                       .change = words,
                       .need = code.need.site == TK_NO_SITE ? (TkMutantNeed){0} : code.need};
    function->add(function->data, &mutant, &patch);
}

gboolean tk_step_shift_constant(const TkStep *step, int distance, TkReplacementCode *code) {
    guint size = step->x86->encoding.imm_size;
    if (size == 0 || size > sizeof(gint64) || size >= code->size)
        return FALSE;
    guint unused_bits = 64 - 8 * size;
    guint64 bits = 0;
    memcpy(&bits, code->bytes + code->size - size, size);
    gint64 before = (gint64)(bits << unused_bits) >> unused_bits;
    bits += distance;
    gint64 after = (gint64)(bits << unused_bits) >> unused_bits;
    memcpy(code->bytes + code->size - size, &bits, size);
    /* Only one that is as wide as its operand may wrap round. */
    return size == step->x86->operands[0].size || (after > before) == (distance > 0);
}

char *tk_describe_constant(const TkStep *step, gint64 value) {
    if (step->x86->operands[0].size == sizeof(gint32))
        value = (gint32)value;
    if (value >= ' ' && value <= '~' && step->line && strchr(step->line, '\''))
        return g_strdup_printf("'%c'", (char)value);
    return g_strdup_printf("%" G_GINT64_FORMAT, value);
}
