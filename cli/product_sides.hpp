// The loops that time word products, for any form of the numbers.
#pragma once

#include <array>
#include <memory>
#include <utility>

#include "cli/benchmark.hpp"
#include "moduli/core.hpp"

namespace moduli::cli {

/// How the products depend on each other.
enum class Pattern {
  latency,  ///< x = x y: each waits for the last.
  chains,   ///< Eight such chains at once.
  array,    ///< c[i] = a[i] b[i], in the cache.
};

/// In one repeat of any pattern.
inline constexpr std::size_t products_per_repeat = 256;

struct ProductJob {
  Pattern pattern;
  std::uint64_t modulus;
  std::array<std::uint64_t, products_per_repeat> a;
  std::array<std::uint64_t, products_per_repeat> b;
};

template <class Form>
using Values = std::array<decltype(std::declval<Form>().enter(0)), products_per_repeat>;

template <class Form, std::size_t... Chain>
void run_chains(const Form form, const ProductJob& job, Values<Form>& c, std::size_t repeats,
                std::index_sequence<Chain...> /*chains*/) {
  std::array x = {form.enter(job.a[Chain])...};
  const auto y = form.enter(job.b[0]);
  for (std::size_t step = 0; step < repeats * products_per_repeat; step += x.size()) {
    ((x[Chain] = form.multiply(x[Chain], y)), ...);
  }
  ((c[Chain] = x[Chain]), ...);
}

template <class Form>
void run_array(const Form form, const Values<Form>& a, const Values<Form>& b, Values<Form>& c,
               std::size_t repeats) {
  for (; repeats > 0; --repeats) {
    for (std::size_t i = 0; i < products_per_repeat; ++i) c[i] = form.multiply(a[i], b[i]);
    opaque(c);
  }
}

/// A Form has multiply, enter to turn a word into its kind of number, and leave to turn that back.
template <class Form>
Side product_side(std::string name, const ProductJob& job, const Form& form) {
  struct State {
    Values<Form> a, b, c;
  };
  const auto state = std::make_shared<State>();
  for (std::size_t i = 0; i < products_per_repeat; ++i) {
    state->a[i] = form.enter(job.a[i]);
    state->b[i] = form.enter(job.b[i]);
    state->c[i] = form.enter(0);
  }
  const auto run = [state, form, job](std::size_t repeats) {
    if (job.pattern == Pattern::latency) {
      run_chains(form, job, state->c, repeats, std::make_index_sequence<1>());
    } else if (job.pattern == Pattern::chains) {
      run_chains(form, job, state->c, repeats, std::make_index_sequence<8>());
    } else {
      run_array(form, state->a, state->b, state->c, repeats);
    }
  };
  const auto digest = [state, form, run] {
    run(1);
    std::uint64_t sum = 0;
    for (const auto& x : state->c) sum = 31 * sum + form.leave(x);
    return sum;
  };
  return {std::move(name), run, digest};
}

template <class Multiply>
struct PlainWords {
  Multiply multiply;

  static std::uint64_t enter(std::uint64_t x) { return x; }
  static std::uint64_t leave(std::uint64_t x) { return x; }
};

template <class Multiply>
Side word_side(std::string name, const ProductJob& job, Multiply multiply) {
  return product_side(std::move(name), job, PlainWords<Multiply>{multiply});
}

/// Residue values, Modulus::mul, the one-off mulmod and the 128-bit %, in that order.
std::vector<Side> product_sides(const ProductJob& job);

}  // namespace moduli::cli
