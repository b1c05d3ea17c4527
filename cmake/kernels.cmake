# The inner loops, once for each instruction set. Without fused multiply-adds, all give the same bits.
add_library(kernels STATIC src/kernels/kernels.c src/kernels/baseline.c)
target_compile_options(kernels PRIVATE -fopenmp-simd -ffp-contract=off)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  target_sources(kernels PRIVATE src/kernels/avx2.c src/kernels/avx512.c)
  set_source_files_properties(src/kernels/avx2.c PROPERTIES COMPILE_OPTIONS -mavx2)
  set_source_files_properties(src/kernels/avx512.c PROPERTIES COMPILE_OPTIONS -mavx512f)
endif()
