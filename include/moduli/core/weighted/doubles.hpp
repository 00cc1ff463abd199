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

/// Nor is a word above this. Random words are 7 to 8 standard deviations from it.
inline constexpr double word_limit_in_doubles = 0x1p49;

template <class Lanes>
struct Watch<DoubleField<Lanes>> {
  typename Lanes::Word error{}, size{};

  MODULI_INLINE void see(typename Lanes::Word its_error, typename Lanes::Word word) {
    error = Lanes::farther(error, its_error);
    size = Lanes::farther(size, word);
  }

  /// A word that stands out has a roundoff of its own, which no other word shows. So its size counts too.
  [[nodiscard]] MODULI_INLINE typename Lanes::Word roundoff(const RealSizes& sizes) const {
    const typename Lanes::Word coarse = size * sizes.roundoff_of_size;
    return coarse > roundoff_limit ? coarse : error;
  }
};

/// What a word's phase decides: whether its row's and column's wrapped, and its base. The weights on the way
/// in tell both, as they grow with the phase.
template <class Lanes>
class RealPhase {
  using Word = typename Lanes::Word;

 public:
  using Sizes = RealSizes;

  MODULI_INLINE RealPhase(const Sizes& sizes, const Weight<double, Doubles>& row,
                          const Weight<Word, Doubles>& column)
      : sizes_(sizes), product_(column.modulo[0].part[0] * row.modulo[0].part[0]) {}

  MODULI_INLINE Word doubled_if_wrapped(Word x) const { return wrapped() ? x + x : x; }
  MODULI_INLINE Word halved_if_wrapped(Word x) const { return wrapped() ? x * 0.5 : x; }
  MODULI_INLINE Word base() const { return by_size(sizes_.base); }
  MODULI_INLINE Word inverse_base() const { return by_size(sizes_.inverse_base); }

 private:
  MODULI_INLINE auto wrapped() const { return product_ > sizes_.wrapping_weight; }
  MODULI_INLINE Word by_size(const double (&values)[2]) const {
    return halved_if_wrapped(product_) < sizes_.big_weight ? values[1] - Word{} : values[0] - Word{};
  }

  const Sizes& sizes_;
  Word product_;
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

  MODULI_INLINE WordPlace(const typename RealPhase<Lanes>::Sizes& sizes, const Row& row, const Column& column)
      : phase_(sizes, row, column) {}

  MODULI_INLINE Value unweigh(const Field (&/*field*/)[1], const Word (&x)[1], const Row& row,
                              const Column& column, Watch<Field>& watch) const {
    const Word weight = phase_.doubled_if_wrapped(column.modulo[0].part[0] * row.modulo[0].part[0]);
    const Word whole = Lanes::mul_add(x[0], weight, rounder - Word{}) - rounder;
    watch.see(Lanes::mul_add(x[0], weight, -whole), whole);
    return {whole};
  }

  MODULI_INLINE Word weigh(const Field& /*field*/, int /*prime*/, Word digit, const Row& row,
                           const Column& column) const {
    return digit * phase_.halved_if_wrapped(column.modulo[0].part[0] * row.modulo[0].part[0]);
  }

  MODULI_INLINE Word digit(Word value, Word& carry) const {
    const Word sum = value + carry;
    carry = Lanes::mul_add(sum, phase_.inverse_base(), rounder - Word{}) - rounder;
    return Lanes::mul_add(-carry, phase_.base(), sum);
  }
  MODULI_INLINE Word digit(const Value& value, Word& carry) const { return digit(value.low, carry); }

  MODULI_INLINE Word absorb(int index, Word value, Word& carry) const {
    return index + 1 < absorbing_words ? digit(value, carry) : value + carry;
  }

 private:
  RealPhase<Lanes> phase_;
};

}  // namespace moduli::detail::weighted
