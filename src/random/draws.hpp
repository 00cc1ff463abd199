// What a fill makes of raw draws, and what each back end offers.
#pragma once

#include <array>

#include "arrays/formulas.hpp"
#include "moduli/random.hpp"

#define MODULI_FOR_EACH_ENGINE(X)     \
  X(::moduli::detail::Mrg32k3aEngine) \
  X(::moduli::detail::Mrg31k3pEngine) X(::moduli::detail::Lfsr113Engine) X(::moduli::detail::PhiloxEngine)

namespace moduli::detail {

enum class Draw {
  raw,
  uniform_double,
  uniform_float,
  normal_double,
  normal_float,
  integer32,
  integer64,
  clrng_integer
};

template <Draw kind>
using DrawnType =
    std::tuple_element_t<static_cast<int>(kind), std::tuple<std::uint32_t, double, float, double, float,
                                                            std::uint32_t, std::uint64_t, int>>;

MODULI_INLINE constexpr bool is_normal(Draw kind) {
  return kind == Draw::normal_double || kind == Draw::normal_float;
}
MODULI_INLINE constexpr bool is_unbiased_integer(Draw kind) {
  return kind == Draw::integer32 || kind == Draw::integer64;
}

/// Calls body(std::integral_constant<Draw, kind>).
template <class Body>
auto with_draw(Draw kind, const Body& body) {
  return with_constant<Draw::raw, Draw::clrng_integer>(kind, body);
}

/// Values with no gaps.
struct DrawJob {
  Draw kind;
  void* out;
  std::size_t count;
  IntegerRange range = {};

  [[nodiscard]] MODULI_INLINE int draws_each() const { return is_normal(kind) ? 2 : range.draws; }
};

/// A uniform, or a normal's p, from raw draws as doubles. Only a normal reads the second.
template <class Engine, Draw kind, class V>
MODULI_INLINE V unit_from(const V& first, const V& second) {
  if constexpr (is_normal(kind)) {
    return fine_uniform(Engine::unit_double(first), Engine::unit_double(second));
  } else {
    return kind == Draw::uniform_float ? Engine::unit_float(first) : Engine::unit_double(first);
  }
}

/// Value `index` of a fill from `start`, given its raw draws.
template <class Engine, Draw kind>
MODULI_INLINE DrawnType<kind> value_from(const std::uint32_t* raw, const IntegerRange& range,
                                         const random::State<Engine>& start, std::size_t index) {
  if constexpr (kind == Draw::raw) {
    return raw[0];
  } else if constexpr (is_unbiased_integer(kind)) {
    const u128 number = number_of_draws<Engine>(range.draws, [raw](int digit) { return raw[digit]; });
    if (number >= range.excess) return range.low + range.reduce(number);
    random::State<Engine> there = start;
    there.jump(index * range.draws);
    return there.integer(range);
  } else {
    const auto unit = unit_from<Engine, kind, Single<double>>(raw[0], raw[is_normal(kind) ? 1 : 0]);
    const double real = (is_normal(kind) ? normal_quantile(unit) : unit).value;
    if constexpr (kind != Draw::clrng_integer) return static_cast<DrawnType<kind>>(real);
    return scaled_integer(static_cast<int>(range.low), static_cast<int>(range.low + range.width - 1), real);
  }
}

/// The jump of 2^bit draws.
template <class Engine>
const random::Jump<Engine>& power_jump(int bit) {
  static const auto table = [] {
    std::array<random::Jump<Engine>, 64> powers = {random::Jump<Engine>(1)};
    for (std::size_t i = 1; i < powers.size(); ++i) powers[i] = powers[i - 1].doubled(1);
    return powers;
  }();
  return table[bit];
}

/// As State::jump, from that table.
template <class Engine>
random::State<Engine> advanced(random::State<Engine> state, std::uint64_t draws) {
  for (; draws != 0; draws &= draws - 1) state.jump(power_jump<Engine>(trailing_zeros(draws)));
  return state;
}

// `draw` moves the state on. For `draw_across` the job is of uniforms, and its count a multiple of the
// states'.
namespace cpu {
template <class Engine>
void draw(random::State<Engine>& state, const DrawJob& job);
template <class Engine>
void draw_across(std::span<random::State<Engine>> states, const DrawJob& job);
}  // namespace cpu

namespace cuda {
template <class Engine>
void draw(random::State<Engine>& state, const DrawJob& job, Device device, Stream stream);
template <class Engine>
void draw_across(DeviceSpan<random::State<Engine>> states, const DrawJob& job, Device device, Stream stream);
}  // namespace cuda

}  // namespace moduli::detail
