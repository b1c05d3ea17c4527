/* An assignment is left out. */
#include "backends/native/mutation/function.h"

static const x86_op_mem *stored_place(const TkStep *step) {
    const char *name = step->instruction->mnemonic + (step->instruction->mnemonic[0] == 'v');
    return g_str_has_prefix(name, "mov") && step->x86->op_count == 2 &&
                   step->x86->operands[0].type == X86_OP_MEM
               ? &step->x86->operands[0].mem
               : NULL;
}

/* Without its first store, a local variable would hold whatever earlier calls have left there. */
static gboolean initialises_local(const TkMutatedFunction *function, const TkStep *step) {
    const x86_op_mem *own = stored_place(step);
    if ((own->base != X86_REG_RBP && own->base != X86_REG_RSP) || own->index != X86_REG_INVALID)
        return FALSE;
    for (const TkStep *earlier = &g_array_index(function->steps, TkStep, 0); earlier < step;
         earlier++) {
        const x86_op_mem *place = stored_place(earlier);
        if (place && place->base == own->base && place->disp == own->disp)
            return FALSE;
    }
    return TRUE;
}

void tk_mutate_stores(const TkMutatedFunction *function, const TkStep *step) {
    if (stored_place(step) && tk_step_has_sign(step, "=+-") && !initialises_local(function, step))
        tk_mutate(function, step, (TkReplacementCode){"store"}, "an assignment is left out");
}
