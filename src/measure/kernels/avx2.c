#define VECTOR_BYTES 32
#include "measure/kernels/vector_loops.h"

const TkKernels tk_kernels_avx2 = KERNELS_NAMED("avx2");
