// The GPU's kernels on three primes.
#include "mersenne/cuda_engine.cuh"
#include "mersenne/cuda_exact_columns.cuh"

namespace moduli::detail::weighted::cuda {

std::unique_ptr<MersenneEngine> exact_engine(uint32_t exponent, const Modulated& length, const Gpu& gpu,
                                             const Geometry& geometry) {
  return std::make_unique<CudaEngine<Primes31>>(exponent, length, gpu, geometry, carry_cells);
}

}  // namespace moduli::detail::weighted::cuda
