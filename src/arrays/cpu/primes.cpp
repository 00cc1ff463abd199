// Primality on vectors. Each stage packs the numbers that are left, so that no lane works on a known
// composite.
#include "arrays/cpu/lanes.hpp"

#if MODULI_HAS_VECTORS && !defined(__AVX512IFMA__)
namespace moduli::MODULI_ISA {
namespace {

using detail::cpu::max_block;
using detail::cpu::max_granule;
using std::uint64_t;

struct Candidates {
  uint64_t numbers[max_block + max_granule];
  std::uint16_t places[max_block + max_granule];
  std::size_t count = 0;

  /// Keeps those for which test(moduli, their numbers) sets the lane.
  template <class Test>
  void filter(const Test& test) {
    if (count == 0) return;
    uint64_t largest = 0;
    for (std::size_t i = 0; i < count; ++i) largest = numbers[i] > largest ? numbers[i] : largest;
    for (std::size_t i = count; i < count + max_granule; ++i) numbers[i] = largest;
    with_range(largest, [&](auto range) {
      using L = ChainWords<range>;
      std::size_t kept = 0;
      for (std::size_t first = 0; first < count; first += L::lanes) {
        std::uint32_t passed = lane_bits(test(L::moduli(L::load(numbers + first)), numbers + first));
        for (std::size_t i = first; i < first + L::lanes && i < count; ++i, passed >>= 1) {
          numbers[kept] = numbers[i];
          places[kept] = places[i];
          kept += passed & 1;
        }
      }
      count = kept;
    });
  }
};

}  // namespace

std::size_t find_primes(const detail::cpu::Block& block) {
  using L = ChainWords<Range::full>;
  const Column<L> given(block.operands[0]);
  auto* const out = static_cast<uint64_t*>(block.out.data);
  Candidates left;
  for (std::size_t first = 0; first < block.count; first += L::lanes) {
    const L::Words n = choose(L::Words(given.positive) < given[first], 0, given[first]);
    uint64_t numbers[L::lanes];
    L::store(numbers, n);
    L::store(out + first, 0);
    for (auto open = lane_bits(n < 64 || !detail::has_small_factor<uint64_t>(n)); open != 0;
         open &= open - 1) {
      const int lane = detail::trailing_zeros(open);
      if (numbers[lane] < detail::sieve_limit) {
        store<uint64_t>(out + first + lane, numbers[lane] >= 64 || detail::is_tiny_prime(numbers[lane]));
      } else {
        left.numbers[left.count] = numbers[lane];
        left.places[left.count++] = first + lane;
      }
    }
  }
  left.filter([](const auto& n, const uint64_t* /*numbers*/)
                  MODULI_INLINED { return detail::is_strong_probable_prime_to_base_2(n); });
  left.filter([](const auto& n, const uint64_t* numbers) MODULI_INLINED {
    uint64_t parameters[L::lanes];
    for (std::size_t i = 0; i < L::lanes; ++i) parameters[i] = detail::lucas_parameter(numbers[i]);
    return detail::is_extra_strong_lucas_probable_prime(n, L::load(parameters));
  });
  for (std::size_t i = 0; i < left.count; ++i) store<uint64_t>(out + left.places[i], 1);
  return detail::no_failure;
}

}  // namespace moduli::MODULI_ISA
#endif
