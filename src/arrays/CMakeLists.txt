moduli_sources(
  HOST cpu/fold.cpp cpu/map.cpp cpu/single_words.cpp crt.cpp elementwise.cpp fold.cpp layout.cpp mixed_radix.cpp site.cpp view.cpp
  PER_ISA cpu/kernels.cpp cpu/moves.cpp cpu/primes.cpp
  CUDA cuda/fold.cu cuda/map.cu)
