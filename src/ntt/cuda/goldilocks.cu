#include "ntt/cuda/goldilocks.cuh"
#include "ntt/cuda/transform.cuh"

namespace moduli::detail::cuda {

std::unique_ptr<const GpuNtt<std::uint64_t>> make_goldilocks_transform(const NttSpec<std::uint64_t>& spec,
                                                                       Device device) {
  const Modulus p(goldilocks);
  const std::size_t order = std::min<std::size_t>(spec.length, radix);
  const bool suits = spec.prime == goldilocks && p.pow(spec.root, spec.length / order) ==
                                                     p.pow(2, GoldilocksRounds::root_bits * radix / order);
  return suits ? make_transform<GoldilocksRounds>(spec, device) : nullptr;
}

}  // namespace moduli::detail::cuda
