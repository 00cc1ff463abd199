// Complex doubles as the transform's number type. It is not exact, so every word's rounding is watched.
#pragma once

#include <cmath>
#include <cstdint>

#include "moduli/core/weighted/digits.hpp"

namespace moduli::detail::weighted {

template <class Lanes>
class DoubleField;

/// One lane, on the host or in a GPU thread.
struct DoubleLane {
  using Word = double;
  MODULI_INLINE static Word mul_add(Word a, Word b, Word c) {
#if defined(__CUDA_ARCH__) || defined(__FP_FAST_FMA)
    return fma(a, b, c);
#else
    return a * b + c;
#endif
  }
  /// The larger of `largest` and the magnitude of x.
  MODULI_INLINE static Word farther(Word largest, Word x) { return fabs(x) > largest ? fabs(x) : largest; }
};

struct Doubles {
  using Scalar = double;
  using Digit = double;
  using SavedDigit = float;  // A digit is below 2^24.
  using ScalarField = DoubleField<DoubleLane>;
  static constexpr int primes = 1;
  static constexpr int factor_parts = 1;
  static constexpr int largest_radix = 13;
};

template <>
struct PrimeConstants<Doubles> {
  using Factor = Prepared<double, 1>;
  Factor sqrt_half;
  Complex<Factor> odd_roots[odd_root_count(Doubles::largest_radix)];
};

/// No value needs reducing, so tight and loose are the same.
template <class Lanes>
class DoubleField : public Lanes {
 public:
  using System = Doubles;
  using Word = typename Lanes::Word;
  using Int = Word;
  using Factor = Prepared<Word, 1>;

  const PrimeConstants<System>& constants;

  MODULI_INLINE explicit DoubleField(const PrimeConstants<System>& own) : constants(own) {}

  MODULI_INLINE static Word add(Word a, Word b) { return a + b; }
  MODULI_INLINE static Word sub(Word a, Word b) { return a - b; }
  MODULI_INLINE static Word loose_add(Word a, Word b) { return a + b; }
  MODULI_INLINE static Word loose_sub(Word a, Word b) { return a - b; }
  MODULI_INLINE static Word lift(Word x) { return x; }
  MODULI_INLINE static Word settle(Word x) { return x; }
  MODULI_INLINE static Word mul(Word x, Factor f) { return x * f.part[0]; }
  MODULI_INLINE static Word dot(Word x, Factor f, Word y, Factor g) {
    return Lanes::mul_add(x, f.part[0], y * g.part[0]);
  }
  MODULI_INLINE static Word dot_minus(Word x, Factor f, Word y, Factor g) {
    return Lanes::mul_add(x, f.part[0], -(y * g.part[0]));
  }
  MODULI_INLINE static Factor factor(Word x) { return {{x}}; }
};

/// A roundoff above this is not trusted. A wrong word would need one of 0.58, with none seen in between.
inline constexpr double roundoff_limit = 0.42;

template <class Lanes>
struct Watch<DoubleField<Lanes>> {
  typename Lanes::Word error{}, size{};

  MODULI_INLINE void see(typename Lanes::Word its_error, typename Lanes::Word word) {
    error = Lanes::farther(error, its_error);
    size = Lanes::farther(size, word);
  }

  /// Random words stay below 2^49. One that stands out has a rounding of its own, too coarse to show, so its
  /// size counts as a roundoff: 2^49.75 reaches the limit.
  [[nodiscard]] MODULI_INLINE typename Lanes::Word roundoff() const {
    const typename Lanes::Word coarse = size * 0x1p-51;
    return coarse > roundoff_limit ? coarse : error;
  }
};

/// WordPlace's steps, on whole numbers that stay in doubles.
template <class Lanes>
class WordPlace<DoubleField<Lanes>> {
  using Field = DoubleField<Lanes>;
  using Word = typename Lanes::Word;

  // Adding it rounds a number below 2^51 to a whole one.
  static constexpr double rounder = 0x1.8p52;

 public:
  using Row = Weight<double, Doubles>;
  using Column = Weight<Word, Doubles>;
  struct Value {
    Word low;
  };

  MODULI_INLINE WordPlace(const RealSizes& sizes, const Row& row, const Column& column)
      : sizes_(sizes), phase_sum_(column.phase + row.phase) {}

  MODULI_INLINE Value unweigh(const Field (&/*field*/)[1], const Word (&x)[1], const Row& row,
                              const Column& column, Watch<Field>& watch) const {
    const Word half = column.modulo[0].part[0] * row.modulo[0].part[0];
    const Word weight = phase_sum_ >= sizes_.words ? half + half : half;
    const Word whole = Lanes::mul_add(x[0], weight, rounder - Word{}) - rounder;
    watch.see(Lanes::mul_add(x[0], weight, -whole), whole);
    return {whole};
  }

  MODULI_INLINE Word weigh(const Field& /*field*/, int /*prime*/, Word digit, const Row& row,
                           const Column& column) const {
    const Word twice = column.modulo[0].part[0] * row.modulo[0].part[0];
    return digit * (phase_sum_ >= sizes_.words ? twice * 0.5 : twice);
  }

  MODULI_INLINE Word digit(Word value, Word& carry) const {
    const Word bound =
        phase_sum_ >= sizes_.words ? sizes_.wrapped_big_words - Word{} : sizes_.big_words - Word{};
    const auto big = phase_sum_ < bound;
    const Word sum = value + carry;
    carry = Lanes::mul_add(sum, big ? sizes_.inverse_base[1] - Word{} : sizes_.inverse_base[0] - Word{},
                           rounder - Word{}) -
            rounder;
    return Lanes::mul_add(-carry, big ? sizes_.base[1] - Word{} : sizes_.base[0] - Word{}, sum);
  }
  MODULI_INLINE Word digit(const Value& value, Word& carry) const { return digit(value.low, carry); }

  MODULI_INLINE Word absorb(int index, Word value, Word& carry) const {
    return index + 1 < absorbing_words ? digit(value, carry) : value + carry;
  }

 private:
  const RealSizes& sizes_;
  Word phase_sum_;
};

}  // namespace moduli::detail::weighted
