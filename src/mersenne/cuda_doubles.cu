// The GPU's kernels on doubles.
#include "mersenne/cuda_doubles_columns.cuh"
#include "mersenne/cuda_engine.cuh"

namespace moduli::detail::weighted::cuda {
namespace {

template <std::size_t... Steps>
auto column_kernels(std::index_sequence<Steps...> /*from radix 2*/) {
  return std::array{carry_points<2 + Steps>...};
}

}  // namespace

std::unique_ptr<MersenneEngine> doubles_engine(uint32_t exponent, const Modulated& length, const Gpu& gpu,
                                               const Geometry& geometry) {
  const auto kernel =
      column_kernels(std::make_index_sequence<largest_root - 1>()).at(geometry.shape.column.at[0].radix - 2);
  return std::make_unique<CudaEngine<Doubles>>(exponent, length, gpu, geometry, kernel);
}

}  // namespace moduli::detail::weighted::cuda
