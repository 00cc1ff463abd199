// Fills arrays with random draws, on vectors, threads or a GPU, and saves generators as text.
#pragma once

#include <string>
#include <string_view>

#include "moduli/core/random.hpp"
#include "moduli/reals.hpp"

namespace moduli {
namespace detail {

/// The members of every generator and state, such as generator.fill_uniform(out). Each writes, in row order,
/// what so many single draws would give, and leaves the state where they would.
template <class Engine>
struct BulkDraws {
  using State = random::State<Engine>;
  using Jump = random::Jump<Engine>;

  static void fill_raw(State& state, const Output& out, const Placement& where = {});
  static void fill_uniform(State& state, const RealOutput& out, const Placement& where = {});
  static void fill_normal(State& state, const RealOutput& out, const Placement& where = {});
  static void fill_integers(State& state, const Output& out, AnyInteger low, AnyInteger high,
                            const Placement& where = {});
  /// From doubles.
  static void fill_clrng_integers(State& state, const Output& out, int low, int high,
                                  const Placement& where = {});

  /// This state and those after it, one spacing apart.
  static void fill_states(const State& state, std::span<State> out);
  static void fill_states(const State& state, std::span<State> out, const Jump& spacing);

  static void fill_across(State* states, std::size_t count, bool on_gpu, const RealOutput& out,
                          const Placement& where);
  static std::string save(const random::Generator<Engine>& generator);
  static random::Generator<Engine> load(std::string_view saved);
};

}  // namespace detail

namespace random {

/// With S states, element i S + s is the uniform draw i of state s. The states move on.
template <class Engine>
void fill_uniform_across(DeviceSpan<State<Engine>> states, const RealOutput& out,
                         const Placement& where = {}) {
  detail::BulkDraws<Engine>::fill_across(states.data(), states.size(), true, out, where);
}
template <class Engine>
void fill_uniform_across(const DeviceArray<State<Engine>>& states, const RealOutput& out,
                         const Placement& where = {}) {
  fill_uniform_across(states.span(), out, where);
}
template <std::ranges::contiguous_range R, class Engine = decltype(std::ranges::range_value_t<R>::engine)>
requires std::is_same_v<std::ranges::range_value_t<R>, State<Engine>>
void fill_uniform_across(R&& states, const RealOutput& out, const Placement& where = {}) {
  detail::BulkDraws<Engine>::fill_across(std::ranges::data(states), std::ranges::size(states), false, out,
                                         where);
}

/// The words, with spaces between.
template <class Engine>
std::string to_string(const State<Engine>& state) {
  std::string text;
  for (int i = 0; i < state.word_count(); ++i) text += (i > 0 ? " " : "") + std::to_string(state.word(i));
  return text;
}

/// All of a generator on one line, which starts with the format's version.
template <class Engine>
std::string save(const Generator<Engine>& generator) {
  return detail::BulkDraws<Engine>::save(generator);
}

/// load<Mrg32k3a>(text)
template <class G>
G load(std::string_view text) {
  return detail::BulkDraws<decltype(G::engine)>::load(text);
}

}  // namespace random
}  // namespace moduli
