// The inputs. Each is a function of its index alone, and no step makes a NaN, whose bits differ by device.
#pragma once

#include "verify/functions.hpp"
#include "verify/ieee_reference.hpp"
#include "verify/tables.hpp"

namespace moduli::verify {

template <class T>
struct Operands {
  T values[4];
};

/// SplitMix64, from a start of its own for each case.
class Random {
 public:
  MODULI_FN Random(Function function, std::uint64_t index)
      : state_(mixed(index + (static_cast<std::uint64_t>(function) << 56))) {}

  MODULI_FN std::uint64_t bits() { return mixed(state_ += 0x9E3779B97F4A7C15); }
  MODULI_FN int between(int least, int most) {
    return least + static_cast<int>((bits() >> 32) * static_cast<unsigned>(most - least + 1) >> 32);
  }
  MODULI_FN bool coin() { return bits() >> 63 != 0; }

 private:
  MODULI_FN static std::uint64_t mixed(std::uint64_t x) {
    x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9;
    x = (x ^ x >> 27) * 0x94D049BB133111EB;
    return x ^ x >> 31;
  }

  std::uint64_t state_;
};

/// The first 2^32 cases of one float operand are all the floats. Those come in runs of 256 neighbours, which
/// a CPU predicts well, and the first few runs are spread over all exponents.
template <class S>
MODULI_INLINE Operands<typename S::Operand> pattern_case(std::uint64_t index) {
  using T = typename S::Operand;
  Operands<T> x{};
  if constexpr (S::arity == 1 && sizeof(T) == 4) {
    const auto low = static_cast<std::uint32_t>(index);
    x.values[0] = from_bits<T>((low >> 8) * 0x9E3779 << 8 | (low & 255));
  } else {
    Random random(S::function, index);
    for (int k = 0; k < S::arity; ++k) x.values[k] = from_bits<T>(static_cast<Bits<T>>(random.bits()));
  }
  return x;
}

/// Draws one case from where faults gather. No two draws are arguments of one call: their order would differ
/// by compiler.
template <class T>
class Aim {
 public:
  /// Cases come in runs of one kind, long enough to sweep every gap between exponents.
  static constexpr int run_length = 8192;

  MODULI_FN Aim(Function function, std::uint64_t index, const Tables<T>& tables)
      : random_(function, ~index),
        kind_(static_cast<Kind>(index / run_length % 4)),
        place_(static_cast<int>(index % run_length)),
        tables_(tables) {}

  MODULI_FN Operands<T> for_rounding() {
    if (kind_ == sweep) return {number(F::least_exponent + place_ % (exponent_span + 1))};
    if (kind_ == everyday) return {ordinary()};
    const int exponent = place_ % 66 - 1;
    return {nudged(number(exponent, exponent + 2))};  // A multiple of 1/2
  }

  MODULI_FN Operands<T> for_wrap() {
    if (kind_ == boundary) return {nudged(multiple_of_pi())};
    if (kind_ == extreme) return {near_turn()};
    return for_rounding();
  }

  MODULI_FN Operands<T> for_division() {
    if (kind_ == everyday) return {ordinary(), ordinary()};
    if (kind_ == sweep) return apart(swept_gap());
    if (kind_ == extreme) return apart(random_.between(-2, F::precision + 12));
    // Few enough bits for x to be an exact multiple of y / 2.
    const int divisor_bits = random_.between(1, F::precision);
    const T y = number(any_exponent(), divisor_bits);
    const int exponent = random_.between(-1, F::precision - divisor_bits);
    return {nudged(y * number(exponent, exponent + 2)), y};
  }

  MODULI_FN Operands<T> for_delta_phi() {
    if (kind_ == boundary) {
      const T start = ordinary();
      return {nudged(start + multiple_of_pi()), start};
    }
    if (kind_ != extreme) return for_division();
    if (random_.coin()) return {near_turn(), 0};
    return {number(F::max_exponent), number(F::max_exponent)};  // The difference may overflow.
  }

  MODULI_FN Operands<T> for_signed_angle() {
    if (kind_ == everyday) return {ordinary(), ordinary(), ordinary(), ordinary()};
    const Operands<T> from = kind_ == boundary ? Operands<T>{ordinary(), ordinary()}
                                               : apart(kind_ == sweep ? swept_gap() : random_.between(-4, 4));
    const T x = from.values[0];
    // The cross product cancels most where the components are neighbours.
    const T y = random_.between(0, 7) == 0 ? stepped(x, -1) : from.values[1];
    // Nearly or exactly parallel, opposite or perpendicular.
    const int exponent = random_.coin() ? random_.between(-4, 4) : any_exponent();
    const T factor = number(exponent, random_.coin() ? 1 : F::precision);
    if (random_.between(0, 3) == 0) return {x, y, nudged(-y * factor), nudged(x * factor)};
    return {x, y, nudged(x * factor), nudged(y * factor)};
  }

  MODULI_FN Operands<T> for_delta_r() {
    const Operands<T> phis = for_delta_phi();
    const T eta = kind_ == sweep ? number(any_exponent()) : ordinary();
    const T other_eta = kind_ != everyday && random_.coin() ? nudged(eta) : ordinary();
    return {eta, phis.values[0], other_eta,
            kind_ == sweep && random_.coin() ? nudged(phis.values[0]) : phis.values[1]};
  }

 private:
  using F = Format<T>;
  enum Kind { boundary, sweep, extreme, everyday };
  static constexpr int exponent_span = F::max_exponent - F::least_exponent;

  [[nodiscard]] MODULI_FN int swept_gap() const { return place_ % (2 * exponent_span + 1) - exponent_span; }
  MODULI_FN int any_exponent() { return random_.between(F::least_exponent, F::max_exponent); }

  /// Of either sign, in [2^exponent, 2^(exponent + 1)), with at most `length` bits. A quarter end in a run
  /// of zeros, and a quarter in a run of ones.
  MODULI_FN T number(int exponent, int length = F::precision) {
    length = lesser(lesser(length, F::precision), exponent - F::least_exponent + 1);
    std::uint64_t bits = random_.bits();
    const std::uint64_t run = UINT64_MAX >> random_.between(1, length);
    const Bits<T> sign = bits % 2 == 0 ? 0 : F::sign;
    if (bits & 2) bits = bits & 4 ? bits | run : bits & ~run;
    return reference::pack<T>(sign,
                              {(bits | std::uint64_t{1} << 63) >> (64 - length), exponent + 1 - length});
  }

  MODULI_FN T ordinary() { return number(random_.between(-4, 4)); }

  /// Half the time x itself, and else a neighbour.
  MODULI_FN T nudged(T x) { return random_.coin() ? x : stepped(x, random_.between(-2, 2)); }

  MODULI_FN Operands<T> apart(int gap) {
    const int lower = random_.between(F::least_exponent, F::max_exponent - greater(gap, -gap));
    return {number(lower + greater(gap, 0)), number(lower + greater(-gap, 0))};
  }

  MODULI_FN T multiple_of_pi() {
    const int exponent = random_.between(0, random_.coin() ? 2 : F::precision);
    return static_cast<T>(to_double(tables_.pi * number(exponent, exponent + 1)));
  }

  /// Half of one is as near to a multiple of pi.
  MODULI_FN T near_turn() {
    const T turn = tables_.near_turns[place_ % Tables<T>::near_turn_count];
    return turn * number(random_.between(-1, 0), 1);
  }

  Random random_;
  Kind kind_;
  int place_;
  const Tables<T>& tables_;
};

/// This many aimed cases hold all the combinations of special values, and two runs of each kind.
inline constexpr std::uint64_t least_aimed_cases = 1 << 17;

template <class S, class T = typename S::Operand>
MODULI_FN Operands<T> aimed_case(std::uint64_t index, const Tables<T>& tables) {
  constexpr int bits_each = S::arity == 4 ? 4 : 7;
  static_assert(Tables<T>::special_count == 1 << 7);
  constexpr std::uint64_t combinations = 1 << bits_each * S::arity;
  if (index < combinations) {
    Operands<T> x{};
    for (int k = 0; k < S::arity; ++k) {
      x.values[k] = tables.specials[(index >> bits_each * k) % (1 << bits_each)];
    }
    return x;
  }
  Aim<T> aim(S::function, index - combinations, tables);
  if (S::function == Function::wrap) return aim.for_wrap();
  if (S::function == Function::delta_phi) return aim.for_delta_phi();
  if (S::function == Function::signed_angle) return aim.for_signed_angle();
  if (S::function == Function::delta_r) return aim.for_delta_r();
  return S::arity == 1 ? aim.for_rounding() : aim.for_division();
}

}  // namespace moduli::verify
