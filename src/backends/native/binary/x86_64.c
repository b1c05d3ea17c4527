/* x86-64 under the System V calling convention, through Capstone.
 *
 * Capstone 4 takes many vector stores for loads, so what an instruction does to its first operand
 * is told from its name here. Further operands are nearly always read. */
#include "backends/native/binary/instruction.h"
#include "util/hash.h"

#include <capstone.h>
#include <elf.h>

/* clang-format off */
enum { RAX, RCX, RDX, RBX, RSP, RBP, RSI, RDI, R8, R9, R10, R11, R12, XMM0 = 16, XMM8 = 24, VECTORS = 32 };
/* clang-format on */

#define ARGUMENTS                                                                                  \
    (TK_REGISTER(RDI) | TK_REGISTER(RSI) | TK_REGISTER(RDX) | TK_REGISTER(RCX) | TK_REGISTER(R8) | \
     TK_REGISTER(R9) | (TK_REGISTER(XMM8) - TK_REGISTER(XMM0)))
#define RESULTS (TK_REGISTER(RAX) | TK_REGISTER(XMM0))
#define CALLEE_SAVED (TK_REGISTER(RBX) | TK_REGISTER(RBP) | (TK_REGISTER(XMM0) - TK_REGISTER(R12)))

typedef enum {
    ROLE_UNSET,
    ROLE_IGNORED,
    ROLE_READ,
    ROLE_WRITTEN,
    ROLE_UPDATED,
} Role;

/* The first that matches a whole name applies; without one, the operand is updated. */
static const struct {
    const char *names;
    Role role;
} role_rules[] = {
    {"nop|prefetch.*|endbr.*", ROLE_IGNORED},
    {"vfn?m(add|sub).*", ROLE_UPDATED},
    {"fn?st.*|fist.*|fbstp", ROLE_WRITTEN},
    {"cmp|cmps[bwq]|scas.|test|bt|push|call|jmp|mul|i?div|f.*|v?u?comis.|v?ptest|vtestp.|"
     "v?pcmp[ie]str.|v?ldmxcsr",
     ROLE_READ},
    {"v.*|k?mov.*|lea|pop|set.*|cvt.*|bs[fr]|[lt]zcnt|popcnt|pshuf(d|[lh]w)|pmov.*|pextr.|sqrt.*|"
     "round.*|andn|bextr|bzhi|pdep|pext|(ror|sar|shl|shr|mul)x|bls(i|r|msk)|stmxcsr|stos.|lods.",
     ROLE_WRITTEN},
};

typedef struct {
    csh capstone;
    cs_insn *decoded;
    guint8 numbers[X86_REG_ENDING];
    guint8 roles[X86_INS_ENDING];
} Decoder;

static const TkExpression nothing = {TK_NO_REGISTER, TK_NO_REGISTER};

static void number_registers(guint8 *numbers) {
    static const x86_reg names[][5] = {
        {X86_REG_RAX, X86_REG_EAX, X86_REG_AX, X86_REG_AL, X86_REG_AH},
        {X86_REG_RCX, X86_REG_ECX, X86_REG_CX, X86_REG_CL, X86_REG_CH},
        {X86_REG_RDX, X86_REG_EDX, X86_REG_DX, X86_REG_DL, X86_REG_DH},
        {X86_REG_RBX, X86_REG_EBX, X86_REG_BX, X86_REG_BL, X86_REG_BH},
        {X86_REG_RSP, X86_REG_ESP, X86_REG_SP, X86_REG_SPL, X86_REG_SPL},
        {X86_REG_RBP, X86_REG_EBP, X86_REG_BP, X86_REG_BPL, X86_REG_BPL},
        {X86_REG_RSI, X86_REG_ESI, X86_REG_SI, X86_REG_SIL, X86_REG_SIL},
        {X86_REG_RDI, X86_REG_EDI, X86_REG_DI, X86_REG_DIL, X86_REG_DIL}};
    for (guint name = 0; name < X86_REG_ENDING; name++)
        numbers[name] = TK_NO_REGISTER;
    for (guint number = 0; number < R8; number++) {
        for (guint width = 0; width < G_N_ELEMENTS(names[0]); width++)
            numbers[names[number][width]] = number;
        numbers[X86_REG_R8 + number] = numbers[X86_REG_R8D + number] =
            numbers[X86_REG_R8W + number] = numbers[X86_REG_R8B + number] = R8 + number;
    }
    for (guint number = 0; number < VECTORS; number++)
        numbers[X86_REG_XMM0 + number] = numbers[X86_REG_YMM0 + number] =
            numbers[X86_REG_ZMM0 + number] = XMM0 + number;
}

static gpointer new_decoder(void) {
    Decoder *decoder = g_new0(Decoder, 1);
    if (cs_open(CS_ARCH_X86, CS_MODE_64, &decoder->capstone) != CS_ERR_OK)
        g_error("Capstone was built without x86");
    cs_option(decoder->capstone, CS_OPT_DETAIL, CS_OPT_ON);
    decoder->decoded = cs_malloc(decoder->capstone);
    number_registers(decoder->numbers);
    return decoder;
}

static void free_decoder(gpointer data) {
    Decoder *decoder = data;
    cs_free(decoder->decoded, 1);
    cs_close(&decoder->capstone);
    g_free(decoder);
}

static Role role_by_name(const char *name) {
    for (gsize index = 0; name && index < G_N_ELEMENTS(role_rules); index++) {
        g_autofree char *pattern = g_strconcat("^(", role_rules[index].names, ")$", NULL);
        if (g_regex_match_simple(pattern, name, 0, 0))
            return role_rules[index].role;
    }
    return ROLE_UPDATED;
}

static Role role_of_first_operand(Decoder *decoder) {
    static const Role by_operand_count[] = {ROLE_READ, ROLE_READ, ROLE_UPDATED, ROLE_WRITTEN};
    guint id = decoder->decoded->id;
    if (id == X86_INS_IMUL)
        return by_operand_count[MIN(decoder->decoded->detail->x86.op_count, 3)];
    if (decoder->roles[id] == ROLE_UNSET)
        decoder->roles[id] = role_by_name(cs_insn_name(decoder->capstone, id));
    return decoder->roles[id];
}

static TkRegisterSet set_of(guint8 number) {
    return number == TK_NO_REGISTER ? 0 : TK_REGISTER(number);
}

static TkExpression expression_of(const Decoder *decoder, const cs_x86_op *operand) {
    TkExpression expression = nothing;
    if (operand->type == X86_OP_REG) {
        expression.base = decoder->numbers[operand->reg];
    } else if (operand->type == X86_OP_IMM) {
        expression.displacement = operand->imm;
    } else {
        guint64 next = decoder->decoded->address + decoder->decoded->size;
        expression = (TkExpression){
            decoder->numbers[operand->mem.base], decoder->numbers[operand->mem.index],
            operand->mem.scale, MAX(operand->size, 1),
            (gint64)((guint64)operand->mem.disp + (operand->mem.base == X86_REG_RIP ? next : 0))};
    }
    return expression;
}

static gboolean is_thread_local(const cs_x86_op *operand) {
    return operand->type == X86_OP_MEM &&
           (operand->mem.segment == X86_REG_FS || operand->mem.segment == X86_REG_GS);
}

static void add_operand(const Decoder *decoder, const cs_x86_op *operand, Role role,
                        TkInstruction *instruction) {
    TkExpression expression = expression_of(decoder, operand);
    TkRegisterSet registers = set_of(expression.base) | set_of(expression.index);
    gboolean is_read = role == ROLE_READ || role == ROLE_UPDATED;
    gboolean is_written = role == ROLE_WRITTEN || role == ROLE_UPDATED;
    guint64 shape = (guint64)expression.base << 24 | expression.index << 16 |
                    expression.scale << 8 | operand->size;
    instruction->shape = tk_hash_mix(instruction->shape, shape << 8 | operand->type);
    if (operand->type == X86_OP_IMM) {
        instruction->immediate = operand->imm;
    } else if (operand->type == X86_OP_REG) {
        instruction->reads |= is_read ? registers : 0;
        instruction->writes |= is_written ? registers : 0;
    } else if (role != ROLE_IGNORED) {
        instruction->reads |= registers;
        if (is_thread_local(operand))
            return;
        instruction->memory = expression;
        instruction->reads_memory = is_read && decoder->decoded->id != X86_INS_LEA;
        instruction->writes_memory = is_written;
    }
}

/* Such as xor %eax, %eax, whose result does not depend on what the register held. */
static gboolean cancels_itself(const cs_insn *decoded) {
    static const x86_insn cancelling[] = {X86_INS_XOR,     X86_INS_SUB,     X86_INS_SBB,
                                          X86_INS_PXOR,    X86_INS_XORPS,   X86_INS_XORPD,
                                          X86_INS_VPXOR,   X86_INS_VXORPS,  X86_INS_VXORPD,
                                          X86_INS_PCMPEQD, X86_INS_VPCMPEQD};
    const cs_x86 *x86 = &decoded->detail->x86;
    const cs_x86_op *sources = x86->op_count >= 2 ? &x86->operands[x86->op_count - 2] : NULL;
    if (!sources || sources[0].type != X86_OP_REG || sources[1].type != X86_OP_REG ||
        sources[0].reg != sources[1].reg)
        return FALSE;
    for (gsize index = 0; index < G_N_ELEMENTS(cancelling); index++) {
        if (decoded->id == cancelling[index])
            return TRUE;
    }
    return FALSE;
}

static void add_accesses(Decoder *decoder, TkInstruction *instruction) {
    const cs_insn *decoded = decoder->decoded;
    const cs_detail *detail = decoded->detail;
    Role first = role_of_first_operand(decoder);
    gboolean has_two_results =
        decoded->id == X86_INS_XCHG || decoded->id == X86_INS_XADD || decoded->id == X86_INS_MULX;
    for (guint index = 0; index < detail->x86.op_count; index++)
        add_operand(decoder, &detail->x86.operands[index],
                    index == 0 || (index == 1 && has_two_results) ? first : ROLE_READ, instruction);
    for (guint index = 0; index < detail->regs_read_count; index++)
        instruction->reads |= set_of(decoder->numbers[detail->regs_read[index]]);
    for (guint index = 0; index < detail->regs_write_count; index++)
        instruction->writes |= set_of(decoder->numbers[detail->regs_write[index]]);

    if (cancels_itself(decoded))
        instruction->reads = 0;
    else if (decoded->id == X86_INS_PUSH && !instruction->reads_memory)
        instruction->reads &= ~CALLEE_SAVED;
    else if (decoded->id == X86_INS_SYSCALL || decoded->id == X86_INS_CMPXCHG)
        instruction->writes |= TK_REGISTER(RAX);
    else if (decoded->id == X86_INS_CDQ || decoded->id == X86_INS_CQO)
        instruction->writes = TK_REGISTER(RDX);
    else if (decoded->id == X86_INS_VZEROUPPER)
        instruction->writes = 0;
}

static void assign(TkInstruction *instruction, guint8 assigned, guint8 base, gint64 displacement) {
    instruction->assigned = assigned;
    instruction->value = (TkExpression){base, TK_NO_REGISTER, 1, 0, displacement};
}

/* The instructions that compilers compute addresses with. */
static void add_assignment(const Decoder *decoder, TkInstruction *instruction) {
    const cs_x86 *x86 = &decoder->decoded->detail->x86;
    guint id = decoder->decoded->id;
    if (id == X86_INS_PUSH || id == X86_INS_POP)
        assign(instruction, RSP, RSP, id == X86_INS_PUSH ? -8 : 8);
    else if (id == X86_INS_LEAVE)
        assign(instruction, RSP, RBP, 8);
    else if (id == X86_INS_CDQE)
        assign(instruction, RAX, RAX, 0);
    if (x86->op_count != 2 || x86->operands[0].type != X86_OP_REG || x86->operands[0].size < 4 ||
        is_thread_local(&x86->operands[1]))
        return;
    guint8 target = decoder->numbers[x86->operands[0].reg];
    TkExpression source = expression_of(decoder, &x86->operands[1]);
    if (id == X86_INS_MOV || id == X86_INS_MOVABS || id == X86_INS_MOVSXD || id == X86_INS_LEA) {
        instruction->assigned = target;
        instruction->value = source;
        instruction->value.size = id == X86_INS_LEA ? 0 : source.size;
    } else if (id == X86_INS_ADD && source.size == 0) {
        assign(instruction, target, target, source.displacement);
        instruction->value.index = source.base;
    } else if (id == X86_INS_SUB && x86->operands[1].type == X86_OP_IMM) {
        assign(instruction, target, target, -source.displacement);
    }
}

static gboolean is_in_group(const Decoder *decoder, guint group) {
    return cs_insn_group(decoder->capstone, decoder->decoded, group);
}

static void add_control(const Decoder *decoder, TkInstruction *instruction) {
    const cs_x86_op *operand = &decoder->decoded->detail->x86.operands[0];
    guint id = decoder->decoded->id;
    gboolean is_direct = decoder->decoded->detail->x86.op_count == 1 && operand->type == X86_OP_IMM;
    if (id == X86_INS_CALL) {
        instruction->control = TK_CONTROL_CALL;
        instruction->may_read = ARGUMENTS;
        instruction->writes = RESULTS;
        instruction->clobbers = ARGUMENTS;
    } else if (id == X86_INS_JMP) {
        instruction->control = is_direct ? TK_CONTROL_JUMP : TK_CONTROL_INDIRECT_JUMP;
        instruction->value = expression_of(decoder, operand);
        instruction->may_read = ARGUMENTS;
    } else if (is_direct && is_in_group(decoder, CS_GRP_BRANCH_RELATIVE)) {
        instruction->control = TK_CONTROL_BRANCH;
    } else if (is_in_group(decoder, CS_GRP_RET)) {
        instruction->control = TK_CONTROL_RETURN;
        instruction->may_read = RESULTS;
    } else if (id == X86_INS_HLT || id == X86_INS_UD2) {
        instruction->control = TK_CONTROL_STOP;
    }
    if (is_direct && (id == X86_INS_CALL || tk_control_jumps(instruction->control))) {
        instruction->target = operand->imm;
        instruction->immediate = 0;
    }
}

static gboolean decode(gpointer data, const guint8 *bytes, gsize size, guint64 address,
                       TkInstruction *instruction) {
    Decoder *decoder = data;
    if (!cs_disasm_iter(decoder->capstone, &bytes, &size, &(guint64){address}, decoder->decoded))
        return FALSE;
    const cs_insn *decoded = decoder->decoded;
    *instruction =
        (TkInstruction){.address = address,
                        .size = decoded->size,
                        .is_filler = decoded->id == X86_INS_NOP || decoded->id == X86_INS_INT3,
                        .memory = nothing,
                        .assigned = TK_NO_REGISTER,
                        /* Not its id, which differs between versions of Capstone. */
                        .shape = g_str_hash(decoded->mnemonic)};
    add_accesses(decoder, instruction);
    add_assignment(decoder, instruction);
    add_control(decoder, instruction);
    return TRUE;
}

const TkInstructionSet tk_x86_64 = {EM_X86_64, RSP, new_decoder, free_decoder, decode};
