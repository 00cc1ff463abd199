#include "convolve/steps.hpp"
#include "platform/lanes.hpp"

namespace moduli::MODULI_ISA {

using std::size_t, std::uint32_t, std::uint64_t;

template <class From, class To>
bool move_terms(const From* from, size_t count, From largest, To* to, To prime) {
  From most = 0;
  const auto move = [&](const auto& reduced) MODULI_INLINED {
#pragma GCC ivdep
    for (size_t j = 0; j < count; ++j) {
      most = from[j] > most ? from[j] : most;
      to[j] = reduced(from[j]);
    }
    return most <= largest;
  };
  if constexpr (sizeof(From) == 8 && sizeof(To) == 8) {
    if (largest >= prime) {
      // Each factor's rounding costs less than 2^-10, so the quotient is short by at most one.
      const auto reciprocal = static_cast<uint64_t>((u128{1} << 75) / prime);
      return move([&](uint64_t x) MODULI_INLINED {
        return detail::ScalarLanes<uint64_t>::reduce_once(x - ((x >> 32) * reciprocal >> 43) * prime, prime);
      });
    }
  }
  return move([](From x) MODULI_INLINED { return static_cast<To>(x); });
}

template <class T>
void mix_strip(const detail::Mixing<T>& mixing, T prime, T* row, size_t first, size_t width) {
#if MODULI_HAS_VECTORS
  if constexpr (sizeof(T) == 16) {
    scalar::mix_strip(mixing, prime, row, first, width);
  } else
#endif
  {
    detail::Strip<Lanes<T>>(mixing, prime, row, first, width).mix();
  }
}

void recombine(const detail::Recombination& recombination, uint64_t* residues, size_t pitch, size_t count,
               uint64_t* out) {
  using L = Lanes<uint64_t>;
  const detail::Recombination held = recombination;  // Where no store can change it.
  held.with_primes([&](auto primes) MODULI_INLINED {
    size_t j = 0;
    constexpr int vectors = 4;  // Each digit waits for the last.
    for (; j + vectors * L::count <= count; j += vectors * L::count)
      held.apply<L, primes, vectors>(residues + j, pitch, out + j);
    for (; j + L::count <= count; j += L::count) held.apply<L, primes>(residues + j, pitch, out + j);
    for (; j < count; ++j) held.apply<detail::ScalarLanes<uint64_t>, primes>(residues + j, pitch, out + j);
  });
}

template bool move_terms(const uint32_t*, size_t, uint32_t, uint32_t*, uint32_t);
template bool move_terms(const uint32_t*, size_t, uint32_t, uint64_t*, uint64_t);
template bool move_terms(const uint64_t*, size_t, uint64_t, uint32_t*, uint32_t);
template bool move_terms(const uint64_t*, size_t, uint64_t, uint64_t*, uint64_t);
template void mix_strip(const detail::Mixing<uint32_t>&, uint32_t, uint32_t*, size_t, size_t);
template void mix_strip(const detail::Mixing<uint64_t>&, uint64_t, uint64_t*, size_t, size_t);
template void mix_strip(const detail::Mixing<u128>&, u128, u128*, size_t, size_t);

}  // namespace moduli::MODULI_ISA
