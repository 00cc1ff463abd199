#include "convolve/layout.hpp"

#include <algorithm>
#include <bit>

#include "moduli/convolve.hpp"

namespace moduli {
namespace detail {
namespace {

// Costs are in one value's share of a level of a transform.
constexpr double pass_cost = 3;
constexpr double call_cost = 2000;
// A shorter tail would take more calls to fold than it saves.
constexpr std::size_t most_folds = 16;

double cost_of(const Layout& layout) {
  const auto transform = [](std::size_t n) {
    return static_cast<double>(n) * (static_cast<double>(std::bit_width(n)) + pass_cost);
  };
  const auto length = static_cast<double>(layout.length);
  if (layout.chunks > 0) {
    const auto chunks = static_cast<double>(layout.chunks);
    return (2 * chunks + 1) * transform(layout.length) + 2 * chunks * length * pass_cost + 4 * call_cost;
  }
  if (layout.tail == 0) return 3 * transform(layout.length);
  const double folds = 2 * length / static_cast<double>(layout.tail);
  return 3 * (transform(layout.length) + transform(layout.tail)) + 2 * length * pass_cost +
         (folds + 4) * call_cost;
}

}  // namespace

Layout layout_of(std::size_t size_a, std::size_t size_b, std::optional<Wrap> wrap, bool whole) {
  const std::size_t size = convolve_size(size_a, size_b, {.wrap = wrap});
  // A power of two is wrapped by the transform itself.
  const bool wraps_itself = wrap && std::has_single_bit(size);
  const std::size_t terms = wraps_itself ? size : size_a + size_b - 1;
  const Layout plain{
      std::max(size_a, size_b), std::min(size_a, size_b),           size, terms, wrap == Wrap::negacyclic,
      std::bit_ceil(terms),     wraps_itself ? *wrap : Wrap::cyclic};
  if (whole || wraps_itself || plain.length <= 256) return plain;

  Layout best = plain;
  const auto consider = [&](std::size_t length, Wrap ring, std::size_t tail, bool in_chunks) {
    Layout other = plain;
    other.length = length;
    other.wrap = ring;
    other.tail = tail;
    if (in_chunks) other.chunks = (terms + other.step() - 1) / other.step();
    if (cost_of(other) < cost_of(best)) best = other;
  };
  const std::size_t half = plain.length / 2;
  for (std::size_t tail = half / 2; tail >= std::max(terms - half, half / most_folds); tail /= 2) {
    consider(half, Wrap::negacyclic, tail, false);
  }
  // Shorter rows are slower for each value.
  constexpr std::size_t shortest_chunk = 128;
  for (std::size_t length = std::bit_ceil(std::max(2 * plain.shorter, shortest_chunk)); length <= half;
       length *= 2) {
    consider(length, Wrap::cyclic, 0, true);
  }
  return best;
}

}  // namespace detail

std::size_t convolve_size(std::size_t size_a, std::size_t size_b, const ConvolveOptions& options) {
  const std::size_t longer = std::max(size_a, size_b);
  const std::size_t linear = size_a == 0 || size_b == 0 ? 0 : size_a + size_b - 1;
  if (longer > max_transform_length ||
      (linear > max_transform_length && !(options.wrap && std::has_single_bit(longer)))) {
    throw std::invalid_argument("a product of " + std::to_string(size_a) + " by " + std::to_string(size_b) +
                                " terms is too long: split it into products of at most 2^30 terms");
  }
  return options.wrap ? longer : linear;
}

}  // namespace moduli
