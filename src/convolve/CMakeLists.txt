moduli_sources(
  HOST cosets.cpp exact.cpp integers.cpp layout.cpp modular.cpp moves.cpp primes.cpp product.cpp wide_integers.cpp
  PER_ISA cpu.cpp limbs.cpp
  CUDA cuda.cu)
