/* A call is left out, gives its first argument back, or loses its last. */
#include "backends/native/mutation/function.h"
#include "util/symbol.h"

#include <string.h>

enum {
    LARGEST_DISTANCE = 12 /* from an argument to its call */
};

/* After the first, in order, with their numbers in an instruction. */
static const struct {
    x86_reg whole;
    guint number;
} arguments[] = {
    {X86_REG_RSI, 6}, {X86_REG_RDX, 2}, {X86_REG_RCX, 1}, {X86_REG_R8, 8}, {X86_REG_R9, 9}};

/* The caller frees it. */
static char *describe_call(const char *callee) {
    const char *symbol = callee + (*callee == '*');
    g_autofree char *plain = g_strndup(symbol, strcspn(symbol, "@"));
    if (!*plain || strpbrk(plain, "%("))
        return g_strdup("a call through a pointer");
    g_autofree char *name = tk_symbol_source_name(plain);
    return g_strdup_printf("the call of %s", name);
}

/* Machine code does not say how many arguments a call has. But a register that is set just before
 * it, and that nothing else reads, is one. */
static const TkStep *find_argument(const TkMutatedFunction *function, const TkStep *call,
                                   x86_reg whole) {
    const TkStep *step = NULL;
    for (int distance = 1;
         distance <= LARGEST_DISTANCE && (step = tk_step_beside(function, call, -distance));
         distance++) {
        const char *name = step->instruction->mnemonic;
        gboolean is_load = g_str_has_prefix(name, "mov") || g_str_equal(name, "lea");
        if (tk_step_target(step) == whole)
            return is_load && step->x86->operands[1].type != X86_OP_IMM ? step : NULL;
        if (step->callee || tk_step_reads(function, step, whole) ||
            tk_step_reads(function, step, X86_REG_EFLAGS))
            break;
    }
    return NULL;
}

static void drop_last_argument(const TkMutatedFunction *function, const TkStep *call,
                               const char *subject) {
    for (gsize index = G_N_ELEMENTS(arguments); index-- > 0;) {
        const TkStep *step = find_argument(function, call, arguments[index].whole);
        if (!step || tk_step_reads(function, call, arguments[index].whole))
            continue;
        guint8 both = 0xc0 | (arguments[index].number & 7) * 9;
        TkReplacementCode zero = arguments[index].number < 8
                                     ? (TkReplacementCode){"argument", {0x31, both}, 2}
                                     : (TkReplacementCode){"argument", {0x45, 0x31, both}, 3};
        tk_mutate(function, step, zero, "an argument in %s becomes 0", subject);
        return;
    }
}

/* No source could put a pointer in the place of an int. */
static gboolean takes_what_it_gives(const TkMutatedFunction *function, const TkStep *call,
                                    const TkStep *next) {
    const TkStep *argument = find_argument(function, call, X86_REG_RDI);
    for (guint index = 0; argument && index < next->x86->op_count; index++) {
        const cs_x86_op *result = &next->x86->operands[index];
        if (result->type == X86_OP_REG && tk_whole_register(result->reg) == X86_REG_RAX)
            return (result->size == sizeof(guint64)) ==
                   (argument->x86->operands[0].size == sizeof(guint64));
    }
    return FALSE;
}

void tk_mutate_calls(const TkMutatedFunction *function, const TkStep *step) {
    if (!step->callee || !step->place.file)
        return;
    const TkStep *next = tk_step_beside(function, step, 1);
    /* Nothing sensible follows a call that never returns. A brace calls destructors. */
    if ((!next && tk_block_successor(function, step->block, TRUE) == TK_FLOW_ENTRY) ||
        (step->line && !step->line[strspn(step->line, " \t\r{};")]))
        return;
    g_autofree char *subject = describe_call(step->callee);
    gboolean has_result = next && tk_step_reads(function, next, X86_REG_RAX);
    tk_mutate(function, step, (TkReplacementCode){"call", {0x31, 0xc0}, 2}, /* xor %eax, %eax */
              has_result ? "%s is replaced by 0" : "%s is left out", subject);
    if (has_result && takes_what_it_gives(function, step, next))
        tk_mutate(function, step,
                  (TkReplacementCode){"identity", {0x48, 0x89, 0xf8}, 3}, /* mov %rdi, %rax */
                  "%s is replaced by its first argument", subject);
    drop_last_argument(function, step, subject);
}
