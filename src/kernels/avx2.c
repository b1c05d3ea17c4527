#define VECTOR_BYTES 32
#include "kernels/vector_loops.h"

const TkKernels tk_kernels_avx2 = KERNELS_NAMED("avx2");
