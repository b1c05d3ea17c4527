/* A function returns 0 or -1 in place of what it has computed. */
#include "backends/native/kinds.h"
#include "backends/native/mutation/function.h"

void tk_mutate_results(const TkMutatedFunction *function, const TkStep *step) {
    if (!step->gives_result)
        return;
    TkMutantNeed need = {TK_KIND_VALUE_KIND, g_array_index(function->blocks, guint32, step->block),
                         tk_detail_of(TK_KINDS_OF_RESULT), G_MAXUINT32};
    TkReplacementCode zero = {"zero", {0x31, 0xc0}, 2, need}; /* xor %eax, %eax */
    zero.need.details &= ~(1U << TK_WIRE_ZERO);
    tk_mutate(function, step, zero, "the result becomes 0");
    /* A pointer of -1 would only crash. */
    if (step->x86->operands[0].size == sizeof(guint32))
        tk_mutate(function, step,
                  (TkReplacementCode){"minus", {0x83, 0xc8, 0xff}, 3}, /* or $-1, %eax */
                  "the result becomes -1");
}
