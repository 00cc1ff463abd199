moduli_sources(
  HOST cache.cpp cpu/backend.cpp mixed.cpp ntt.cpp plan.cpp prepared.cpp row_plans.cpp spec.cpp views.cpp
  PER_ISA cpu/kernels32.cpp cpu/kernels64.cpp cpu/kernels128.cpp cpu/moves.cpp
  CUDA cuda/goldilocks.cu cuda/words32.cu cuda/words64.cu cuda/words128.cu
  NO_CUDA no_cuda.cpp)
