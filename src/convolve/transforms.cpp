#include "convolve/transforms.hpp"

#include <algorithm>

#include "moduli/number_theory.hpp"

namespace moduli::detail {
namespace {

MixedRadix make_radix(int prime_bits) {
  MixedRadix radix{};
  std::ranges::copy(ntt_primes(prime_bits, max_transform_length, max_primes), std::begin(radix.primes));
  for (int i = 0; i < max_primes; ++i) {
    const Modulus q(radix.primes[i]);
    for (int k = 0; k < i; ++k) radix.inverses[i][k] = q.multiplier(q.pow(radix.primes[k], -1));
  }
  return radix;
}

}  // namespace

MixedRadix radix_for(int bits) {
  // Both sizes suit IFMA and doubles; the smaller leaves room for lazier butterflies.
  constexpr int quick_bits = 46;
  constexpr int wide_bits = 50;
  static const MixedRadix quick = make_radix(quick_bits);
  static const MixedRadix wide = make_radix(wide_bits);
  // One bit is the sign, and another covers how far the primes fall short of their power of two.
  const int needed = bits + 2;
  const int count = (needed + wide_bits - 1) / wide_bits;
  MixedRadix radix = count * quick_bits >= needed ? quick : wide;
  radix.count = count;
  return radix;
}

}  // namespace moduli::detail
