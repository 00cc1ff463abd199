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
template <class L>
class IfmaArithmetic : public PrimeField<L> {
 public:
  using Lane = typename L::Lane;
  using Words = typename L::Words;
  static constexpr int max_bits = 50;

  MODULI_FN explicit IfmaArithmetic(Lane prime)
      : PrimeField<L>(prime),
        bound_(L::splat(2 * prime)),
        minus_half_(L::splat(0 - prime / 2)),
        half_fraction_(L::splat(static_cast<Lane>(u128{prime / 2} * radix / prime) + 3)),
        corrections_(Words{2, 1, 1, 0, 0, ~Lane{0}, ~Lane{0}, ~Lane{1}} * prime),
        minus_inverse_(digits(0 - word_inverse<u128>(prime))),
        one_(digits(u128{radix} * radix / prime)),
        r_squared_(
            from_scaled(L::splat(static_cast<Lane>(square(square(product_divisor(prime), prime), prime))))),
        r_(prepare(L::splat(product_divisor(prime)))) {}

  MODULI_FN static Lane product_divisor(Lane prime) { return radix % prime; }

  [[nodiscard]] MODULI_INLINE Words enter(Words word) const { return word + p(); }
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
    if (step.layer % 3 == 0) x = centre(x);
    add_and_subtract(x, y, w);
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
    x = step.sums == step.layer || step.sums > 0 ? L::reduce_once(total, bound_) : total;
  }

  /// Montgomery's product. With a below p, each high half is below p.
  [[nodiscard]] MODULI_INLINE Words product(Words a, Words b) const {
    a = leave(a);
    const Words multiple = low(low(a, b), 0 - minus_inverse_.quotient);
    return L::add_product_high52(p(), a, b) - L::add_product_high52(Words{}, multiple, p());
  }

 protected:
  using PrimeField<L>::p;
  static constexpr Lane radix = Lane{1} << 52;

  MODULI_INLINE static Words low(Words a, Words b) { return L::add_product_low52(Words{}, a, b); }

  MODULI_INLINE void add_and_subtract(Words& x, Words& y, Twiddle<Words> w) const {
    const Words scaled = L::add_product_high52(minus_half_, add_fraction(half_fraction_, y, w), p());
    y = x - scaled;
    x = x + scaled;
  }

  /// w R / p, rounded down.
  [[nodiscard]] MODULI_INLINE Words first_digit(Words w) const {
    return low(mul(w, r_), minus_inverse_.quotient);
  }

 private:
  MODULI_FN static u128 square(u128 x, Lane prime) { return x * x % prime; }
  MODULI_FN static Twiddle<Words> digits(u128 x) {
    return {L::splat(static_cast<Lane>(x >> 52)), L::splat(static_cast<Lane>(x))};
  }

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
  Twiddle<Words> r_;
};

/// For primes below 2^Bits, with Bits 45 or 47, Shoup's product has a shorter chain and copies no register.
/// It is below 2p, and only the low 52 bits of a value count. The innermost level keeps the canonical
/// product.
///
/// A forward layer moves a value by less than 2p. At 45 bits, values start within 2p of R / 2, which leaves
/// room for 30 layers. At 47, a network of up to seven layers starts within R / 32 + p / 2 of R / 2.
/// Inverse values are below 8p, and below R / 2 inside a network.
template <class L, int Bits>
class RoomyIfmaArithmetic : public IfmaArithmetic<L> {
 public:
  using Lane = typename L::Lane;
  using Words = typename L::Words;
  static constexpr int max_bits = Bits;

  MODULI_FN explicit RoomyIfmaArithmetic(Lane prime)
      : Base(prime),
        minus_p_(L::splat(0 - prime)),
        bound_(L::splat(half_room * prime)),
        start_(L::splat((Base::radix / 2 - prime / 2) / prime * prime)),
        reciprocal_(L::splat(Base::radix / prime)) {
    for (int i = 0; i < 16; ++i) {
      const Lane size =
          (Lane(i < 8 ? 15 - 2 * i : 2 * i - 15) * (Base::radix / 32) + prime / 2) / prime * prime;
      corrections_[i / 8][i % 8] = i < 8 ? size : 0 - size;
    }
  }

  [[nodiscard]] MODULI_INLINE Words enter(Words word) const { return word + start_; }
  [[nodiscard]] MODULI_INLINE Words enter_product(Words x) const { return Bits > 45 ? x : enter(x); }
  [[nodiscard]] MODULI_INLINE Words difference(Words x, Words y) const { return L::whole(x + bound_) - y; }
  [[nodiscard]] MODULI_INLINE Twiddle<Words> prepare_outer(Words w) const {
    return {w, this->first_digit(w)};
  }

  MODULI_INLINE void forward(Words& x, Words& y, Twiddle<Words> w, Step step) const {
    if (step.is_innermost) return this->add_and_subtract(x, y, w);
    if (Bits > 45 && step.layer == 0 && !step.x_is_entered)
      x += L::look_up(corrections_[0], corrections_[1], x >> 48);
    const Words twice = L::whole(x + x);
    x = add_product(x, y, w);
    y = twice - x;
  }

  MODULI_INLINE void inverse(Words& x, Words& y, Twiddle<Words> w, Step step) const {
    const Words total = x + y;
    y = step.is_innermost ? this->mul(difference(x, y), w) : add_product(Words{}, difference(x, y), w);
    int operands = 2 << step.sums;  // In multiples of p.
    if (step.sums == step.layer) {
      operands = 8 << step.layer;
      if (operands > half_room) operands /= half_room;
    }
    const bool reduces = 2 * operands > (step.layer + 1 == step.layers ? 8 : half_room);
    x = reduces ? L::add_product_low52(total, L::add_product_high52(Words{}, total, reciprocal_), minus_p_)
                : total;
  }

 private:
  using Base = IfmaArithmetic<L>;
  static constexpr int half_room = 1 << (51 - Bits);

  [[nodiscard]] MODULI_INLINE Words add_product(Words x, Words y, Twiddle<Words> w) const {
    const Words quotient = L::add_product_high52(Words{}, y, w.quotient);
    return L::add_product_low52(L::add_product_low52(x, y, w.factor), quotient, minus_p_);
  }

  Words minus_p_;
  Words bound_;
  Words start_;
  Words reciprocal_;
  Words
      corrections_[2];  // For each sixteenth of the numbers below R, the multiple of p that best centres it.
};

}  // namespace moduli::detail
