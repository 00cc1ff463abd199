// Rounds modulo 2^64 - 2^32 + 1, where 2^96 is -1, so that the 16th roots of unity are powers of two.
//
// A round multiplies value k by u^k, which leaves a plain cyclic transform, made of sums and shifts. With
// f = 2^32, f^2 is f - 1 and f^3 is -1. A value is any word.
#pragma once

#include "moduli/core/transform/montgomery.hpp"
#include "ntt/cuda/rounds.cuh"

namespace moduli::detail::cuda {

/// A signed number of 96 bits.
struct Triple {
  std::uint32_t low;
  std::uint32_t middle;
  std::int32_t high;

  /// a + b f
  __device__ __forceinline__ static Triple of(std::int64_t a, std::int64_t b) {
    b += a >> 32;
    return {static_cast<std::uint32_t>(a), static_cast<std::uint32_t>(b), static_cast<std::int32_t>(b >> 32)};
  }

  __device__ __forceinline__ static Triple of(std::uint64_t word) {
    return {static_cast<std::uint32_t>(word), static_cast<std::uint32_t>(word >> 32), 0};
  }

  /// Between -2^33 and 2^65.
  __device__ __forceinline__ static Triple product(std::uint64_t a, std::uint64_t b) {
    const u128 whole = u128{a} * b;
    const auto word = [&](int i) -> std::int64_t { return static_cast<std::uint32_t>(whole >> 32 * i); };
    return of(word(0) - word(2) - word(3), word(1) + word(2));
  }

#define MODULI_CHAIN(operation)                                                                              \
  asm("{" #operation ".cc.u32 %0, %0, %3;" #operation "c.cc.u32 %1, %1, %4;" #operation "c.s32 %2, %2, %5;}" \
      : "+&r"(a.low), "+&r"(a.middle), "+r"(a.high)                                                          \
      : "r"(b.low), "r"(b.middle), "r"(b.high));                                                             \
  return a;
  __device__ __forceinline__ friend Triple operator+(Triple a, Triple b){
      MODULI_CHAIN(add)} __device__ __forceinline__ friend Triple
  operator-(Triple a, Triple b) {
    MODULI_CHAIN(sub)
  }
#undef MODULI_CHAIN

  /// Times 2^bits, for bits below 96, and within 2^65. Shifting by bits % 32 must not overflow.
  [[nodiscard]] __device__ __forceinline__ Triple shifted(int bits) const {
    if (bits == 0) return *this;
    const std::int64_t y0 = low << bits % 32;
    const std::int64_t y1 = __funnelshift_l(low, middle, bits % 32);
    const std::int64_t y2 = static_cast<std::int32_t>(__funnelshift_l(middle, high, bits % 32));
    return bits < 32 ? of(y0 - y2, y1 + y2) : bits < 64 ? of(-y1 - y2, y0 + y1) : of(-y0 - y1, y0 - y2);
  }

  /// For a number from 0 to 2^90. After a carry the sum is small, so adding 2^64 mod p cannot carry again.
  [[nodiscard]] __device__ __forceinline__ std::uint64_t word() const {
    std::uint64_t result;
    asm("{ .reg .u32 low, high, carry;"
        "mad.lo.cc.u32 low, %3, 0xFFFFFFFF, %1; madc.hi.cc.u32 high, %3, 0xFFFFFFFF, %2; addc.u32 carry, 0, "
        "0;"
        "mad.lo.cc.u32 low, carry, 0xFFFFFFFF, low; madc.hi.u32 high, carry, 0xFFFFFFFF, high; mov.b64 %0, "
        "{low, high}; }"
        : "=l"(result)
        : "r"(low), "r"(middle), "r"(high));
    return result;
  }
};

class GoldilocksRounds {
 public:
  using Lane = std::uint64_t;
  using Words = Lane;
  static constexpr int max_bits = 64;
  /// The transform's root of order 16 must be 2 to this power, as the default one is.
  static constexpr int root_bits = 156;

  MODULI_FN explicit GoldilocksRounds(Lane /*prime*/) {}
  MODULI_FN static Lane product_divisor(Lane /*prime*/) { return 1; }

  MODULI_INLINE static Lane reduce(Lane word) { return word; }
  MODULI_INLINE static Lane enter(Lane word) { return word; }
  MODULI_INLINE static Lane enter_inverse(Lane word) { return word; }
  MODULI_INLINE static Lane prepare(Lane word) { return word; }
  MODULI_INLINE static Lane leave(Lane x) { return x < goldilocks ? x : x - goldilocks; }
  MODULI_INLINE static Lane leave_product(Lane x) { return leave(x); }
  MODULI_INLINE static Lane product(Lane a, Lane b) { return mul(a, b); }
  MODULI_INLINE static Lane mul([[maybe_unused]] Lane a, [[maybe_unused]] Lane b) {
#if MODULI_IN_KERNEL
    return (Triple::product(a, b) + times_prime(1)).word();
#else
    return static_cast<Lane>(u128{a} * b % goldilocks);
#endif
  }

  /// power(k) is u^k. A short round's groups of values each start again from u^0.
  template <class Powers>
  __device__ __forceinline__ static void forward_round(Values<Lane>& x, const Powers& power, int levels) {
    Triple y[radix];
    y[0] = Triple::of(x[0]);
    if (power(1) == 1) {
      MODULI_UNROLL
      for (int k = 1; k < radix; ++k) y[k] = Triple::of(x[k]);
    } else {
      MODULI_UNROLL
      for (int k = 1; k < radix; ++k) y[k] = Triple::product(x[k], power(k));
    }
    lift(y, levels);
    for_each_level<radix / 2, 0>(y, levels, [](Triple& a, Triple& b, int bits) {
      const Triple difference = bits < 96 ? a - b : b - a;
      a = a + b;
      b = difference.shifted(bits % 96);
    });
    MODULI_UNROLL
    for (int k = 0; k < radix; ++k) x[k] = y[k].word();
  }

  template <class Powers>
  __device__ __forceinline__ static void inverse_round(Values<Lane>& x, const Powers& power, int levels) {
    Triple y[radix];
    MODULI_UNROLL
    for (int k = 0; k < radix; ++k) y[k] = Triple::of(x[k]);
    lift(y, levels);
    for_each_level<1, radix>(y, levels, [](Triple& a, Triple& b, int bits) {
      const Triple scaled = b.shifted((192 - bits) % 96);
      const bool negated = (192 - bits) % 192 >= 96;
      b = negated ? a + scaled : a - scaled;
      a = negated ? a - scaled : a + scaled;
    });
    MODULI_UNROLL
    for (int k = 0; k < radix; ++k) x[k] = y[k].word();
    if (power(1) == 1) return;
    MODULI_UNROLL
    for (int k = 1; k < radix; ++k) x[k] = mul(x[k], power(k));
  }

 private:
  __device__ __forceinline__ static Triple times_prime(std::int64_t count) {
    return Triple::of(count, count * 0xFFFF'FFFF);
  }

  /// A group's first value is never shifted or subtracted, so this makes all its results positive: they are
  /// sums of 16 terms within 2^65. Shifts by 28 bits meet only numbers within 2^67.
  __device__ __forceinline__ static void lift(Triple (&y)[radix], int levels) {
    y[0] = y[0] + times_prime(64);
    if (levels >= round_levels) return;
    MODULI_UNROLL
    for (int k = 2; k < radix; k += 2) {
      if (k % (1 << levels) == 0) y[k] = y[k] + times_prime(64);
    }
  }

  /// Calls butterfly(a, b, the forward twiddle's logarithm) on the pairs that are Half apart, and so on to
  /// End.
  template <int Half, int End, class Butterfly>
  __device__ __forceinline__ static void for_each_level(Triple (&y)[radix], int levels,
                                                        const Butterfly& butterfly) {
    if constexpr (Half != End) {
      if (levels >= round_levels || Half < 1 << levels) {
        MODULI_UNROLL
        for (int k = 0; k < radix; ++k) {
          if ((k & Half) == 0) butterfly(y[k], y[k + Half], k % Half * (radix / 2 / Half) * root_bits % 192);
        }
      }
      for_each_level<(End > Half ? 2 * Half : Half / 2), End>(y, levels, butterfly);
    }
  }
};

}  // namespace moduli::detail::cuda
