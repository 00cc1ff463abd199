#include "convolve/limbs.hpp"

#include "platform/lanes.hpp"

namespace moduli::MODULI_ISA {
namespace {

using detail::Wide;
using std::size_t, std::uint64_t;

/// With each row of digits as the limbs of a number, the product is D0 + p0 (D1 + p1 D2). The carry into
/// it is below 2^51 p0.
template <int Primes>
u128 write_one_at_a_time(const u128* radix, const uint64_t* digits, size_t pitch, size_t count, uint64_t* out,
                         u128 carry) {
  uint64_t primes[Primes - 1];
  for (int i = 0; i < Primes - 1; ++i) primes[i] = static_cast<uint64_t>(radix[i]);
  uint64_t carries[Primes - 1] = {static_cast<uint64_t>(carry % primes[0]),
                                  static_cast<uint64_t>(carry / primes[0])};
  const auto next_limb = [&](const auto& digit) MODULI_INLINED {
    uint64_t limb = digit(Primes - 1);
    MODULI_UNROLL
    for (int i = Primes - 2; i >= 0; --i) {
      // Both a digit and a carry are below 2^51.
      const Wide<uint64_t> sum = detail::mul_wide(limb, primes[i]) + Wide<uint64_t>{0, digit(i) + carries[i]};
      limb = sum.low;
      carries[i] = sum.high;
    }
    return limb;
  };
  for (size_t j = 0; j < count; ++j)
    out[j] = next_limb([&](int i) MODULI_INLINED { return digits[i * pitch + j]; });
  const auto none = [](int /*prime*/) MODULI_INLINED { return uint64_t{0}; };
  const uint64_t low = next_limb(none);
  return u128{next_limb(none)} << 64 | low;
}

#if defined(__AVX512IFMA__)
/// For three primes and whole vectors. A limb is its own term's first word, the last one's second, and a
/// small rest. Returns false, with the output spoiled, in the rare case that the rest carries.
bool write_vectors(const u128* primes, const uint64_t* digits, size_t pitch, size_t count, uint64_t* out,
                   u128& carry) {
  using L = Lanes<uint64_t>;
  constexpr uint64_t mask = (uint64_t{1} << 52) - 1;
  const U64s first = L::splat(static_cast<uint64_t>(primes[0]));
  const U64s both_low = L::splat(static_cast<uint64_t>(primes[0] * primes[1]));
  const U64s both_high = L::splat(static_cast<uint64_t>(primes[0] * primes[1] >> 52));
  const auto delayed = [](U64s& earlier, U64s x) MODULI_INLINED {
    const U64s result = shuffled<7, 8, 9, 10, 11, 12, 13, 14>(earlier, x);
    earlier = x;
    return result;
  };
  U64s seconds{};
  U64s thirds{};
  U64s rests{};
  U64s overflows{};
  for (size_t j = 0; j < count; j += L::count) {
    const U64s d1 = L::load(digits + pitch + j);
    const U64s d2 = L::load(digits + 2 * pitch + j);
    const U64s low = add_product_low52(add_product_low52(L::load(digits + j), d1, first), d2, both_low);
    const U64s middle =
        add_product_low52(add_product_high52(add_product_high52(U64s{}, d1, first), d2, both_low), d2,
                          both_high) +
        (low >> 52);
    const U64s high = add_product_high52(middle >> 52, d2, both_high);
    const U64s word = (low & mask) | middle << 52;
    const U64s sum = word + delayed(seconds, (middle & mask) >> 12 | high << 40);
    const U64s third = delayed(thirds, high >> 24);
    const U64s limb = sum + delayed(rests, sum < word ? third + 1 : third);
    overflows |= sum & ~limb;
    L::store(out + j, limb);
  }
  carry = (u128{thirds[7]} << 64) + seconds[7] + rests[7];
  return !L::any_common_bit(overflows, L::splat(uint64_t{1} << 63));
}
#endif

}  // namespace

u128 write_limbs(const u128* primes, size_t prime_count, const uint64_t* digits, size_t pitch, size_t count,
                 uint64_t* out) {
  if (prime_count > 3) return write_one_at_a_time<4>(primes, digits, pitch, count, out, 0);
#if defined(__AVX512IFMA__)
  const size_t whole = count / 8 * 8;
  if (u128 carry = 0; write_vectors(primes, digits, pitch, whole, out, carry)) {
    return write_one_at_a_time<3>(primes, digits + whole, pitch, count - whole, out + whole, carry);
  }
#endif
  return write_one_at_a_time<3>(primes, digits, pitch, count, out, 0);
}

}  // namespace moduli::MODULI_ISA
