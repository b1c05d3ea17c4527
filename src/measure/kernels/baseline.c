/* For any processor. Every 64-bit Arm has NEON, and every x86-64 SSE2; where there are no vectors,
 * the compiler splits them into words. */
#define VECTOR_BYTES 16
#include "measure/kernels/vector_loops.h"

#ifdef __ARM_NEON
const TkKernels tk_kernels_baseline = KERNELS_NAMED("neon");
#else
const TkKernels tk_kernels_baseline = KERNELS_NAMED("portable");
#endif
