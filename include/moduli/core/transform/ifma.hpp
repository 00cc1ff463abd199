// Butterflies on 52-bit multiply-adds, for primes below 2^50.
#pragma once

#include "moduli/core/transform/field.hpp"

namespace moduli::detail {

/// Three multiplications give a canonical product, in the manner of Plantard. With R = 2^52, a twiddle is the
/// first two digits of w / p in base R. For any y below R, two of the multiplications give the first digit of
/// the fraction of y w / p, less up to 2. Adding 2 makes it too large by less than R / p, so the high half of
/// its product with p is y w mod p exactly. Adding h / p as well, where h = (p - 1) / 2, centres that on 0.
///
/// So a forward layer moves a value by at most h, and any number below R is a forward value: `centre` makes
/// room for three layers. Inverse values are below 2p.
///
/// To 47 bits (Roomy), 32p fits R. Forward values start between 15p and 17p, so none of at most 30 layers
/// reduces. Inverse values are below 4p, and below 16p inside a network.
template <class L, bool Roomy>
class IfmaArithmetic : public PrimeField<L> {
 public:
  using Lane = typename L::Lane;
  using Words = typename L::Words;
  static constexpr int max_bits = Roomy ? 47 : 50;

  MODULI_FN explicit IfmaArithmetic(Lane prime)
      : PrimeField<L>(prime),
        bound_(L::splat(prime * (Roomy ? 16 : 2))),
        minus_half_(L::splat(0 - prime / 2)),
        half_fraction_(L::splat(static_cast<Lane>(u128{prime / 2} * radix / prime) + 3)),
        corrections_(Words{2, 1, 1, 0, 0, ~Lane{0}, ~Lane{0}, ~Lane{1}} * prime),
        minus_inverse_(digits(0 - word_inverse<u128>(prime))),
        one_(digits(u128{radix} * radix / prime)),
        r_squared_(
            from_scaled(L::splat(static_cast<Lane>(square(square(product_divisor(prime), prime), prime))))) {}

  MODULI_FN static Lane product_divisor(Lane prime) { return radix % prime; }

  [[nodiscard]] MODULI_INLINE Words enter(Words word) const { return word + (Roomy ? bound_ - p() : p()); }
  [[nodiscard]] MODULI_INLINE Words enter_inverse(Words word) const { return word; }
  [[nodiscard]] MODULI_INLINE Words leave(Words x) const { return mul(x, one_); }
  [[nodiscard]] MODULI_INLINE Words leave_product(Words x) const { return x; }

  [[nodiscard]] MODULI_INLINE Twiddle<Words> prepare(Words w) const {
    return from_scaled(mul(w, r_squared_));
  }

  [[nodiscard]] MODULI_INLINE Words mul(Words y, Twiddle<Words> w) const {
    return L::add_product_high52(Words{}, add_fraction(L::splat(2), y, w), p());
  }

  [[nodiscard]] MODULI_INLINE Words sum(Words x, Words y) const { return x + y; }
  [[nodiscard]] MODULI_INLINE Words difference(Words x, Words y) const { return x + bound_ - y; }

  MODULI_INLINE void forward(Words& x, Words& y, Twiddle<Words> w, Step step) const {
    const Words scaled = L::add_product_high52(minus_half_, add_fraction(half_fraction_, y, w), p());
    if (!Roomy && step.layer % 3 == 0) x = centre(x);
    y = x - scaled;
    x = x + scaled;
  }

  /// Fractions add modulo 1. Each is short by less than 2, so these are too large by at most 4, less than R /
  /// p.
  MODULI_INLINE void forward_and_leave(Words& x, Words& y, Twiddle<Words> w) const {
    const Words scaled = add_fraction(L::splat(1), y, w);
    const Words plain = add_fraction(L::splat(3), x, one_);
    x = L::add_product_high52(Words{}, plain + scaled, p());
    y = L::add_product_high52(Words{}, plain - scaled, p());
  }

  MODULI_INLINE void inverse(Words& x, Words& y, Twiddle<Words> w, Step step) const {
    const Words total = sum(x, y);
    y = mul(difference(x, y), w);
    const bool from_inputs = step.sums == step.layer;
    if constexpr (Roomy) {
      const bool ends_early = from_inputs && step.layer + 1 == step.layers && step.layer < 2;
      x = step.sums % 3 == 2 || ends_early ? leave(total) : total;
    } else {
      x = from_inputs || step.sums > 0 ? L::reduce_once(total, bound_) : total;
    }
  }

  /// Montgomery's product. With a below p, each high half is below p.
  [[nodiscard]] MODULI_INLINE Words product(Words a, Words b) const {
    a = leave(a);
    const Words multiple = low(low(a, b), 0 - minus_inverse_.quotient);
    return L::add_product_high52(p(), a, b) - L::add_product_high52(Words{}, multiple, p());
  }

 private:
  using PrimeField<L>::p;
  static constexpr Lane radix = Lane{1} << 52;

  MODULI_FN static u128 square(u128 x, Lane prime) { return x * x % prime; }
  MODULI_FN static Twiddle<Words> digits(u128 x) {
    return {L::splat(static_cast<Lane>(x >> 52)), L::splat(static_cast<Lane>(x))};
  }

  MODULI_INLINE static Words low(Words a, Words b) { return L::add_product_low52(Words{}, a, b); }

  /// The multiplier ignores the whole part, which lies above bit 51.
  MODULI_INLINE static Words add_fraction(Words addend, Words y, Twiddle<Words> w) {
    return L::add_product_high52(L::add_product_low52(addend, y, w.factor), y, w.quotient);
  }

  /// The twiddle of w, from m = w R^2 mod p: (w R^2 - m) / p is exact, so a product modulo R^2 finds it.
  [[nodiscard]] MODULI_INLINE Twiddle<Words> from_scaled(Words m) const {
    return {add_fraction(Words{}, m, minus_inverse_), low(m, minus_inverse_.quotient)};
  }

  /// Each eighth of the numbers below R has a multiple of p that moves it to between 1.5 p and R - 1.5 p.
  [[nodiscard]] MODULI_INLINE Words centre(Words x) const { return x + L::look_up(corrections_, x >> 49); }

  Words bound_;
  Words minus_half_;
  Words half_fraction_;
  Words corrections_;
  Twiddle<Words> minus_inverse_;
  Twiddle<Words> one_;
  Twiddle<Words> r_squared_;
};

}  // namespace moduli::detail
