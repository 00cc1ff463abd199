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

template <class Value, class Multiply, std::size_t... Chain>
void run_chains(const Value* a, const Value* b, Value* c, Multiply multiply, std::size_t repeats,
                std::index_sequence<Chain...> /*chains*/) {
  std::array<Value, sizeof...(Chain)> x = {a[Chain]...};
  const Value y = b[0];
  for (std::size_t step = 0; step < repeats * products_per_repeat; step += x.size()) {
    ((x[Chain] = multiply(x[Chain], y)), ...);
  }
  ((c[Chain] = x[Chain]), ...);
}

/// `enter` turns a word into the side's form of number, and `leave` turns it back. Neither is timed.
template <class Enter, class Multiply, class Leave>
Side product_side(std::string name, const ProductJob& job, Enter enter, Multiply multiply, Leave leave) {
  using Value = decltype(enter(job.modulus));
  struct Arrays {
    std::array<Value, products_per_repeat> a, b, c;
  };
  const auto arrays = std::make_shared<Arrays>();
  for (std::size_t i = 0; i < products_per_repeat; ++i) {
    arrays->a[i] = enter(job.a[i]);
    arrays->b[i] = enter(job.b[i]);
    arrays->c[i] = enter(0);
  }
  const auto run = [arrays, multiply, pattern = job.pattern](std::size_t repeats) {
    auto& [a, b, c] = *arrays;
    const Multiply local = multiply;  // So that stores to c cannot alias its constants.
    if (pattern == Pattern::latency) {
      run_chains(a.data(), b.data(), c.data(), local, repeats, std::make_index_sequence<1>());
    } else if (pattern == Pattern::chains) {
      run_chains(a.data(), b.data(), c.data(), local, repeats, std::make_index_sequence<8>());
    } else {
      for (; repeats > 0; --repeats) {
        for (std::size_t i = 0; i < products_per_repeat; ++i) c[i] = local(a[i], b[i]);
        opaque(c);
      }
    }
  };
  const auto digest = [arrays, run, leave] {
    run(1);
    std::uint64_t sum = 0;
    for (const Value& x : arrays->c) sum = 31 * sum + leave(x);
    return sum;
  };
  return {std::move(name), run, digest};
}

/// A side that works on plain words.
template <class Multiply>
Side word_side(std::string name, const ProductJob& job, Multiply multiply) {
  const auto same = [](std::uint64_t x) { return x; };
  return product_side(std::move(name), job, same, multiply, same);
}

/// Residue values, Modulus::mul, the one-off mulmod and the 128-bit %, in that order.
std::vector<Side> product_sides(const ProductJob& job);

}  // namespace moduli::cli
