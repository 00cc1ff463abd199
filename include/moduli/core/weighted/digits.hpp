// Between the transform and the digits of a number modulo 2^p - 1: weights, remaindering and carries.
//
// Of N words, word j starts at bit ceil(j p / N). Its phase is -j p mod N and its weight 2^(phase / N).
// A phase is the sum of a row's and a column's, so a weight is the product of theirs, halved where the
// sum wraps. Digits are balanced: a word of b bits lies in [-2^(b-1), 2^(b-1)).
#pragma once

#include <cstdint>
#include <type_traits>

#include "moduli/core/weighted/dft.hpp"

namespace moduli::detail::weighted {

/// What a set of primes (`System`) needs to know about each of them.
template <class System>
struct PrimeConstants {
  using Factor = Prepared<typename System::Scalar, System::factor_parts>;
  typename System::Scalar prime;
  typename System::Scalar inverse;  // Of the prime, modulo the word size.
  Factor one;
  Factor sqrt_half;
  Factor garner[System::primes - 1];  // [j]: the inverse of the product of the primes from j to this one.
  Complex<Factor> odd_roots[odd_root_count(System::largest_radix)];
};

/// A row's or a column's part of the weight, or of its inverse.
template <class Word, class System>
struct alignas(sizeof(Word) == 4 || std::is_same_v<Word, double> ? 16 : alignof(Word)) Weight {
  Prepared<Word, System::factor_parts> modulo[System::primes];
  Word phase;
};

struct WordSizes {
  std::uint32_t words;       // N
  std::uint32_t small_bits;  // floor(p / N)
  std::uint32_t big_words;   // p mod N: a word with a lower phase has one bit more.
};

/// The same for doubles. The weights are those of half a phase below N and below big_words. The bases are a
/// small word's, and then a big one's.
struct RealSizes {
  double wrapping_weight, big_weight;
  double base[2], inverse_base[2];
  double roundoff_of_size;  // The limit of a roundoff over that of a word.
};

/// What a number type notes of its words' rounding. An exact one has none.
template <class Field>
struct Watch {};

/// The integer low + high 2^52.
template <class Int>
struct LongInteger {
  static constexpr int low_bits = 52;
  Int low, high;
};

/// A carry is at most N 2^(b + 3), for words of b bits. This many words take it in, the last of them
/// without being reduced, so that it goes no further: with 9 N <= 4^b, that word grows by at most 2.
inline constexpr int absorbing_words = 4;

/// The digit work for one word, in each lane.
template <class Field>
class WordPlace {
  using System = typename Field::System;
  using Word = typename Field::Word;
  using Int = typename Field::Int;
  static constexpr int primes = System::primes;

 public:
  using Row = Weight<typename System::Scalar, System>;
  using Column = Weight<Word, System>;
  using Value = LongInteger<Int>;

  MODULI_INLINE WordPlace(const WordSizes& sizes, const Row& row, const Column& column)
      : sizes_(sizes), phase_sum_(column.phase + row.phase) {}

  /// The word's value, from its loose residues. The column's weight undoes the transform's scale too.
  MODULI_INLINE LongInteger<Int> unweigh(const Field (&fields)[primes], const Word (&residues)[primes],
                                         const Row& row, const Column& column,
                                         Watch<Field>& /*exact*/) const {
    Word mixed_radix[primes];
    MODULI_UNROLL
    for (int i = 0; i < primes; ++i) {
      const Field& f = fields[i];
      const auto garner = [&f](int j) { return spread<Word>(f.constants.garner[j]); };
      const Word half = f.mul(residues[i], spread<Word>(row.modulo[i]));
      const Word x = phase_sum_ < sizes_.words ? f.lift(half) : f.loose_add(f.lift(half), half);
      mixed_radix[i] = i == 0 ? f.mul(x, column.modulo[0])
                              : f.dot_minus(x, column.modulo[i], f.lift(mixed_radix[0]), garner(0));
      MODULI_UNROLL
      for (int j = 1; j < i; ++j) {
        mixed_radix[i] = f.sub(mixed_radix[i], f.mul(f.lift(mixed_radix[j]), garner(j)));
      }
    }
    return Field::combine(fields, mixed_radix);
  }

  /// The digit's tight, weighted residue modulo prime i. The column's weight is halved already.
  MODULI_INLINE Word weigh(const Field& f, int i, Int digit, const Row& row, const Column& column) const {
    const Word x = f.from_integer(digit << Field::widen(phase_sum_ < sizes_.words ? Word{} + 1 : Word{}));
    return f.mul(f.loose_mul(x, spread<Word>(row.modulo[i])), column.modulo[i]);
  }

  /// The digit of value + carry. The rest replaces the carry.
  MODULI_INLINE Int digit(Int value, Int& carry) const {
    const Int size = Field::widen(bits());
    const Int sum = value + carry;
    carry = ((sum >> (size - 1)) + 1) >> 1;
    return sum - (carry << size);
  }

  MODULI_INLINE Int digit(const LongInteger<Int>& value, Int& carry) const {
    const Int result = digit(value.low, carry);
    carry = carry + (value.high << Field::widen(LongInteger<Int>::low_bits - bits()));
    return result;
  }

  /// Adds the carry to the digit that is number `index` of the absorbing words.
  MODULI_INLINE Int absorb(int index, Int value, Int& carry) const {
    return index + 1 < absorbing_words ? digit(value, carry) : value + carry;
  }

 private:
  MODULI_INLINE Word bits() const {
    const Word phase = phase_sum_ < sizes_.words ? phase_sum_ : phase_sum_ - sizes_.words;
    const Word small = Word{} + sizes_.small_bits;
    return phase < sizes_.big_words ? small + 1 : small;
  }

  WordSizes sizes_;
  Word phase_sum_;
};

}  // namespace moduli::detail::weighted
