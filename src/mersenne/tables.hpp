// The roots and weights of one transform, for one exponent.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "mersenne/shape.hpp"
#include "moduli/core/weighted/doubles.hpp"

namespace moduli::detail::weighted {

struct LinePair {
  std::uint32_t own, mirror;
};

/// Only the rows have `tripling` weights: they are those on the way out, times 3.
enum Weighing { on_the_way_in, on_the_way_out, tripling };

/// Everything that a pass reads. With W lanes, a line pass takes a group of W pairs, and lane l of column
/// group g is column l columns / W + g; the tables of scalars below hold values of the type named, in lanes.
template <class System>
struct Plan {
  using Scalar = typename System::Scalar;
  using Factor = typename PrimeConstants<System>::Factor;

  Shape shape;
  WordSizes sizes;
  RealSizes real_sizes;
  std::uint32_t pair_groups;
  PrimeConstants<System> constants[System::primes];
  LinePair* pairs;                         // The last is repeated to fill its group.
  Complex<Factor>* shared_twiddles;        // [prime][entry]
  Scalar* line_twiddles;                   // Twiddle [prime][pair group][entry]
  Scalar* leaf_seeds;                      // Point [prime][pair group][block]
  Weight<Scalar, System>* row_weights[3];  // [Weighing][row]
  Scalar* column_weights[2];               // Weight [Weighing][column group][word of the point]

  /// In the form that a WordPlace takes.
  [[nodiscard]] MODULI_FN const auto& place_sizes() const {
    if constexpr (std::is_same_v<System, Doubles>) {
      return real_sizes;
    } else {
      return sizes;
    }
  }
};

/// A plan whose tables are not yet placed or filled.
template <class System>
Plan<System> outline_plan(std::uint32_t exponent, const Shape& shape, int lanes);

/// Points the plan at tables that start at `memory`, and returns their bytes. Null only measures.
template <class System>
std::size_t place_tables(Plan<System>& plan, int lanes, std::byte* memory);

/// Computes the constants, and the tables that have been placed in host memory.
template <class System>
void fill_tables(Plan<System>& plan, int lanes, std::span<const std::uint64_t> primes);

}  // namespace moduli::detail::weighted
