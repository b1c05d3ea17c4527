#include "measure/kernels/kernels.h"

#include <string.h>

static const TkKernels *chosen;

const TkKernels *tk_kernels_usable(size_t index) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512f") && index-- == 0)
        return &tk_kernels_avx512;
    if (__builtin_cpu_supports("avx2") && index-- == 0)
        return &tk_kernels_avx2;
#endif
    return index == 0 ? &tk_kernels_baseline : NULL;
}

const TkKernels *tk_kernels(void) {
    return chosen ? chosen : tk_kernels_usable(0);
}

bool tk_kernels_choose(const char *name) {
    for (size_t index = 0; tk_kernels_usable(index); index++) {
        if (strcmp(name, tk_kernels_usable(index)->name) == 0) {
            chosen = tk_kernels_usable(index);
            return true;
        }
    }
    return false;
}
