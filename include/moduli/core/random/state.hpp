// A place in a generator's sequence: it draws, and it jumps.
#pragma once

#include "moduli/core/random/integers.hpp"
#include "moduli/core/random/normal.hpp"

namespace moduli::detail {
/// The draws that fill arrays. <moduli/random.hpp> defines it.
template <class Engine>
struct BulkDraws;
}  // namespace moduli::detail

namespace moduli::random {

/// A signed number of draws of any size, prepared so that a state skips them in constant time.
template <class Engine>
class Jump {
 public:
  constexpr Jump() = default;
  template <Integer I>
  MODULI_FN constexpr explicit Jump(I count) {
    constexpr Jump forward(Engine::one_step(false));
    constexpr Jump back(Engine::one_step(true));
    *this = detail::is_negative(count) ? back.times(detail::magnitude(count))
                                       : forward.times(detail::magnitude(count));
  }

  /// So many times as far, in logarithmic time.
  template <Integer I>
  [[nodiscard]] MODULI_OUT_OF_LINE constexpr Jump times(I factor) const {
    require_natural(factor);
    Jump product;
    Jump power = *this;
    for (auto bits = detail::magnitude(factor); bits != 0; bits >>= 1) {
      if (bits % 2 != 0) product = product + power;
      if (bits > 1) power = power + power;
    }
    return product;
  }

  /// 2^exponent times as far.
  [[nodiscard]] MODULI_FN constexpr Jump doubled(int exponent) const {
    require_natural(exponent);
    Jump power = *this;
    for (; exponent > 0; --exponent) power = power + power;
    return power;
  }

  MODULI_OUT_OF_LINE friend constexpr Jump operator+(const Jump& a, const Jump& b) {
    return Jump(Engine::compose(a.leap_, b.leap_));
  }

  [[nodiscard]] MODULI_INLINE constexpr const typename Engine::Leap& leap() const { return leap_; }

 private:
  MODULI_FN constexpr explicit Jump(const typename Engine::Leap& leap) : leap_(leap) {}

  MODULI_FN static constexpr void require_natural(Integer auto number) {
    if (detail::is_negative(number))
      detail::fail<std::invalid_argument>(
          "a jump's factor or exponent is negative: start from Jump(-1) to go back");
  }

  typename Engine::Leap leap_ = Engine::no_steps();
};

/// It is a std::uniform_random_bit_generator.
template <class Engine>
class State {
 public:
  using result_type = std::uint32_t;

  constexpr State() = default;
  /// Invalid words are a std::invalid_argument, which names the rule that they break.
  template <Integer I>
  requires(sizeof(I) <= 8) MODULI_FN constexpr State(const I* words, std::size_t count) {
    std::int64_t wide[8] = {};  // More than any state has.
    for (std::size_t i = 0; i < count && i < 8; ++i) wide[i] = static_cast<std::int64_t>(words[i]);
    if (const char* rule = engine.set_words(wide, count)) detail::fail<std::invalid_argument>(rule);
  }
  template <std::size_t N>
  MODULI_FN constexpr explicit State(const std::int64_t (&words)[N]) : State(words, N) {}

  [[nodiscard]] MODULI_FN constexpr int word_count() const { return engine.word_count(); }
  [[nodiscard]] MODULI_FN constexpr std::uint32_t word(int i) const { return engine.word(i); }

  MODULI_INLINE constexpr std::uint32_t raw() { return engine.next(); }

  /// Strictly between 0 and 1.
  template <FloatingType T = double>
  MODULI_INLINE constexpr T uniform() {
    const detail::Single<double> draw = raw();
    return static_cast<T>((sizeof(T) == 4 ? Engine::unit_float(draw) : Engine::unit_double(draw)).value);
  }

  /// R's rnorm, from two draws.
  template <FloatingType T = double>
  MODULI_FN constexpr T normal() {
    const detail::Single<double> first = uniform();
    return static_cast<T>(
        detail::normal_quantile(detail::fine_uniform<detail::Single<double>>(first, uniform())).value);
  }

  /// From low to high - 1, each exactly as likely.
  template <Integer T = std::int64_t, Integer Low, Integer High>
  MODULI_INLINE constexpr T integer(Low low, High high) {
    static_assert(sizeof(T) <= 8);
    constexpr i128 count = i128{1} << detail::width<T>;
    constexpr i128 least = std::is_signed_v<T> ? -count / 2 : 0;
    detail::require_range(detail::bound_of(low), detail::bound_of(high), least, least + count - 1);
    return static_cast<T>(integer(detail::IntegerRange::of(low, high, Engine::radix)));
  }

  MODULI_INLINE constexpr std::uint64_t integer(const detail::IntegerRange& range) {
    const u128 number = digits(range);
    return range.low + range.reduce(number < range.excess ? replacement(*this, range) : number);
  }

  /// clRNG's integer from low to high, which is included. It is slightly biased.
  template <FloatingType T = double>
  MODULI_FN constexpr int clrng_integer(int low, int high) {
    detail::require_range(low, i128{high} + 1, INT32_MIN, INT32_MAX);
    return detail::scaled_integer(low, high, uniform<T>());
  }

  /// 32 or 64 uniform bits.
  template <Word T = result_type>
  MODULI_INLINE constexpr T bits() {
    constexpr auto all = detail::IntegerRange::of(0, i128{1} << detail::width<T>, Engine::radix);
    static_assert(sizeof(T) <= 8);
    return static_cast<T>(integer(all));
  }
  MODULI_INLINE constexpr result_type operator()() { return bits(); }
  MODULI_FN static constexpr result_type min() { return 0; }
  MODULI_FN static constexpr result_type max() { return UINT32_MAX; }

  MODULI_INLINE constexpr void jump(const Jump<Engine>& distance) { engine.apply(distance.leap()); }
  /// By so many raw draws, forward or back.
  MODULI_FN constexpr void jump(Integer auto count) { jump(Jump<Engine>(count)); }

#define MODULI_BULK_DRAW(name)                                                      \
  template <class... Arguments>                                                     \
  void name(Arguments&&... arguments) {                                             \
    detail::BulkDraws<Engine>::name(*this, static_cast<Arguments&&>(arguments)...); \
  }
  MODULI_BULK_DRAW(fill_raw)
  MODULI_BULK_DRAW(fill_uniform)
  MODULI_BULK_DRAW(fill_normal)
  MODULI_BULK_DRAW(fill_integers)
  MODULI_BULK_DRAW(fill_clrng_integers)
#undef MODULI_BULK_DRAW
  template <class... Arguments>
  void fill_states(Arguments&&... arguments) const {
    detail::BulkDraws<Engine>::fill_states(*this, static_cast<Arguments&&>(arguments)...);
  }

  /// Whether they give the same draws.
  MODULI_FN friend constexpr bool operator==(const State& a, const State& b) {
    for (int i = 0; i < Engine::max_words; ++i) {
      if (a.engine.significant_word(i) != b.engine.significant_word(i)) return false;
    }
    return true;
  }

  Engine engine;  ///< Not part of the interface.

 private:
  MODULI_INLINE constexpr u128 digits(const detail::IntegerRange& range) {
    return detail::number_of_draws<Engine>(range.draws, [this](int /*digit*/) { return raw(); });
  }

  /// For a rejected number. Its draws come from 3^34 past its own, so every integer takes as many from the
  /// sequence itself, and the work can be split anywhere.
  MODULI_OUT_OF_LINE static constexpr u128 replacement(State elsewhere, detail::IntegerRange range) {
    constexpr Jump<Engine> aside(16'677'181'699'666'569);
    elsewhere.jump(aside);
    for (;;) {
      if (const u128 number = elsewhere.digits(range); number >= range.excess) return number;
    }
  }
};

}  // namespace moduli::random
