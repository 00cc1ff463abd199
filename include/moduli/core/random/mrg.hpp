// L'Ecuyer's combined multiple recursive generators.
// An engine is a state and its step. Its Leap moves it by some fixed number of steps, and leaps compose.
#pragma once

#include "moduli/core/matrix.hpp"

namespace moduli::detail {

/// x(n) = A x(n - 3) + B x(n - 2) + C x(n - 1) mod M, with M just below a power of two.
template <std::uint32_t M, int A, int B, int C>
struct Recurrence {
  static constexpr std::uint32_t modulus = M;
  static constexpr int oldest = A, middle = B, newest = C;
  static constexpr u128 period = u128{M} * M * M - 1;
  using Leap = Matrix<std::uint32_t, 3>;

  std::uint32_t x[3];  ///< Oldest first.

  MODULI_INLINE constexpr std::uint32_t next() {
    constexpr std::uint64_t most = std::uint64_t{M} * (magnitude(A) + magnitude(B) + magnitude(C));
    const std::uint32_t value = reduce<most>(term<A>(x[0]) + term<B>(x[1]) + term<C>(x[2]));
    x[0] = x[1], x[1] = x[2];
    return x[2] = value;
  }

  MODULI_FN static constexpr Leap one_step(bool back) {
    constexpr Modulus<std::uint32_t> m{M};
    constexpr std::uint32_t inverse = *m.inverse(A);
    if (back) return {{{m.mul(-B, inverse), m.mul(-C, inverse), inverse}, {1, 0, 0}, {0, 1, 0}}};
    return {{{0, 1, 0}, {0, 0, 1}, {m.reduce(A), m.reduce(B), m.reduce(C)}}};
  }
  MODULI_FN static constexpr Leap no_steps() { return {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}}; }
  MODULI_FN static constexpr Leap compose(const Leap& a, const Leap& b) {
    constexpr Modulus<std::uint32_t> m{M};
    return mat_mul(a, b, m);
  }

  /// As mat_vec, with one reduction for each row.
  MODULI_INLINE constexpr void apply(const Leap& leap) {
    const std::uint64_t old[3] = {x[0], x[1], x[2]};
    MODULI_UNROLL
    for (int row = 0; row < 3; ++row) {
      const std::uint64_t a = leap[row][0] * old[0], b = leap[row][1] * old[1], c = leap[row][2] * old[2];
      // The sum may wrap, but not what is left of it.
      x[row] = reduce<3 * (std::uint64_t{M} * shortfall + low_bits)>(
          a + b + c - ((a >> bits) + (b >> bits) + (c >> bits)) * M);
    }
  }

 private:
  static constexpr int bits = bit_length(M);
  static constexpr std::uint64_t low_bits = (std::uint64_t{1} << bits) - 1;
  static constexpr std::uint32_t shortfall = low_bits + 1 - M;

  template <int Factor>
  MODULI_INLINE static constexpr std::uint64_t term(std::uint32_t value) {
    return std::uint64_t{magnitude(Factor)} * (Factor < 0 ? M - value : value);
  }

  /// Of a sum up to Most. A GPU builds a long division from many short products, but folds the high bits down
  /// with one.
  template <std::uint64_t Most>
  MODULI_INLINE static constexpr std::uint32_t reduce(std::uint64_t sum) {
    if constexpr (!MODULI_IN_KERNEL) {
      return sum % M;
    } else if constexpr (Most < 2 * std::uint64_t{M}) {
      return sum < M ? sum : sum - M;
    } else {
      return reduce<(Most >> bits) * shortfall + low_bits>(
          std::uint64_t{static_cast<std::uint32_t>(sum >> bits)} * shortfall + (sum & low_bits));
    }
  }
};

/// The difference of two recurrences. `Constants` has them, the spacings, and the order of the state's words.
template <class Constants>
struct MrgEngine : Constants {
  using X = typename Constants::X;
  using Y = typename Constants::Y;
  struct Leap {
    typename X::Leap x;
    typename Y::Leap y;
  };
  static constexpr int max_words = 6;
  /// A draw is from least_raw to least_raw + radix - 1.
  static constexpr std::uint32_t least_raw = 1;
  static constexpr std::uint64_t radix = X::modulus;
  /// Those that start within the period, which is half the product of the two.
  static constexpr std::uint64_t streams =
      (mul_wide(X::period, Y::period).high >> (Constants::stream_bits - 127)) + 1;

  X x = {{12345, 12345, 12345}};
  Y y = {{12345, 12345, 12345}};

  template <class Words>
  MODULI_INLINE static constexpr Words combined(Words first, Words second) {
    // As a choice, a scalar's would be a branch that is mispredicted half of the time.
    if constexpr (Word<Words>) return first - second + X::modulus * static_cast<Words>(first <= second);
    return first > second ? first - second : first - second + X::modulus;
  }
  MODULI_INLINE constexpr std::uint32_t next() { return combined(x.next(), y.next()); }

  /// Of raw draws, as doubles. The second is then rounded to a float.
  template <class V>
  MODULI_INLINE static constexpr V unit_double(const V& raw) {
    return raw * Constants::double_scale;
  }
  template <class V>
  MODULI_INLINE static constexpr V unit_float(const V& raw) {
    return raw * Constants::float_scale;
  }

  MODULI_FN static constexpr Leap no_steps() { return {X::no_steps(), Y::no_steps()}; }
  MODULI_FN static constexpr Leap one_step(bool back) { return {X::one_step(back), Y::one_step(back)}; }
  MODULI_FN static constexpr Leap compose(const Leap& a, const Leap& b) {
    return {X::compose(a.x, b.x), Y::compose(a.y, b.y)};
  }
  MODULI_INLINE constexpr void apply(const Leap& leap) { x.apply(leap.x), y.apply(leap.y); }

  [[nodiscard]] MODULI_FN constexpr int word_count() const { return max_words; }
  [[nodiscard]] MODULI_FN constexpr std::uint32_t word(int i) const { return (i < 3 ? x.x : y.x)[place(i)]; }
  [[nodiscard]] MODULI_FN constexpr std::uint32_t significant_word(int i) const { return word(i); }

  /// Returns the rule that the words break, or null.
  MODULI_FN constexpr const char* set_words(const std::int64_t* words, std::size_t count) {
    const bool is_from_r = Constants::r_code != 0 && count == 7 && words[0] == Constants::r_code;
    if (count != 6 && !is_from_r) return Constants::count_rule;
    for (int i = 0; i < 6; ++i) {
      std::int64_t value = words[is_from_r ? i + 1 : i];
      if (is_from_r && value < 0 && value >= INT32_MIN) value = static_cast<std::uint32_t>(value);
      if (value < 0 || value >= (i < 3 ? X::modulus : Y::modulus)) return Constants::range_rule;
      (i < 3 ? x.x : y.x)[place(i)] = static_cast<std::uint32_t>(value);
    }
    const bool has_zeros = (x.x[0] | x.x[1] | x.x[2]) == 0 || (y.x[0] | y.x[1] | y.x[2]) == 0;
    return has_zeros ? "an MRG state's first three words must not all be 0, nor its last three" : nullptr;
  }

  /// The least value of a seeded word, and the first that is too large.
  MODULI_FN static constexpr std::int64_t least_word(int /*i*/) { return 1; }
  MODULI_FN static constexpr std::int64_t word_limit(int i) { return i < 3 ? X::modulus : Y::modulus; }

 private:
  MODULI_FN static constexpr int place(int i) { return Constants::newest_first ? 2 - i % 3 : i % 3; }
};

struct Mrg32k3aConstants {
  using X = Recurrence<4294967087, -810728, 1403580, 0>;
  using Y = Recurrence<4294944443, -1370589, 0, 527612>;
  static constexpr const char* name = "mrg32k3a";
  static constexpr int stream_bits = 127, substream_bits = 76;
  static constexpr double double_scale = 0x1.000000d00000bp-32, float_scale = 2.3283064e-10;
  static constexpr bool newest_first = false;
  static constexpr int r_code = 10407;  ///< What leads R's .Random.seed.
  static constexpr const char* count_rule =
      "an MRG32k3a state has 6 words, or is R's .Random.seed: 10407 and 6 more";
  static constexpr const char* range_rule =
      "an MRG32k3a state's first three words must be from 0 to 4294967086, and its last three from 0 to "
      "4294944442";
};

struct Mrg31k3pConstants {
  using X = Recurrence<2147483647, 129, 1 << 22, 0>;
  using Y = Recurrence<2147462579, 32769, 0, 32768>;
  static constexpr const char* name = "mrg31k3p";
  static constexpr int stream_bits = 134, substream_bits = 72;
  static constexpr double double_scale = 0x1p-31, float_scale = 4.6566126e-10;
  static constexpr bool newest_first = true;
  static constexpr int r_code = 0;
  static constexpr const char* count_rule = "an MRG31k3p state has 6 words";
  static constexpr const char* range_rule =
      "an MRG31k3p state's first three words must be from 0 to 2147483646, and its last three from 0 to "
      "2147462578";
};

using Mrg32k3aEngine = MrgEngine<Mrg32k3aConstants>;
using Mrg31k3pEngine = MrgEngine<Mrg31k3pConstants>;

}  // namespace moduli::detail
