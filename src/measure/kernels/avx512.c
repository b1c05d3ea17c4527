#define VECTOR_BYTES 64
#include "measure/kernels/vector_loops.h"

const TkKernels tk_kernels_avx512 = KERNELS_NAMED("avx512");
