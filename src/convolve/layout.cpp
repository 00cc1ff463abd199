#include "convolve/layout.hpp"

#include <algorithm>
#include <bit>

#include "moduli/convolve.hpp"

namespace moduli {
namespace detail {
namespace {

using std::size_t;

/// In the units of Layout::cost.
struct Costs {
  double pass;  // Of loading or storing a value.
  double fold;  // Of adding one to another.
  double call;
};
constexpr Costs on_cpu{3, 3, 3000};
constexpr Costs on_gpu{6, 3, 2e7};
constexpr double cosets_cost = 2e5;  // Of setting them up.

// The runs of a row that a strip crosses must stay in the cache, and hold whole vectors.
constexpr size_t most_runs = 32;
constexpr size_t shortest_run = 64;
constexpr size_t shortest_coset = 4096;

class Planner {
 public:
  Planner(bool gpu, size_t order, u128 cosets)
      : costs_(gpu ? on_gpu : on_cpu), order_(order), cosets_(cosets) {}

  [[nodiscard]] std::optional<Layout> cheapest_cut(const Problem& problem) const {
    const size_t size = convolve_size(problem.size_a, problem.size_b, {.wrap = problem.wrap});
    const size_t terms = problem.size_a + problem.size_b - 1;
    const bool negates = problem.wrap == Wrap::negacyclic;
    std::optional<Layout> best;
    const auto consider = [&](const Cut& cut) {
      const double cost = cost_of(cut.pieces, problem);
      if (!best || cost < best->cost) best = {cut, cost};
    };
    if (problem.wrap && std::has_single_bit(size) && (negates ? 2 * size : size) <= order_) {
      consider({size, size, negates, {size, size}, *problem.wrap});
      return best;
    }
    const size_t whole = std::bit_ceil(terms);
    const bool has_roots = whole <= order_;
    const size_t shortest = has_roots ? std::min(whole, shortest_run) : shortest_coset;
    for (size_t run = std::min(whole, order_); run >= shortest; run /= 2) {
      const size_t runs = (terms + run - 1) / run;
      if (runs > (has_roots ? most_runs : std::min<u128>(Pieces::most_cosets, cosets_ * (order_ / run))))
        break;
      consider({size, terms, negates, {runs * run, run, !has_roots}, Wrap::cyclic});
    }
    return best;
  }

  [[nodiscard]] std::optional<Layout> cheapest(const Problem& problem) const {
    std::optional<Layout> best = cheapest_cut(problem);
    const auto [shorter, longer] = std::minmax(problem.size_a, problem.size_b);
    // Shorter rows are slower for each value.
    constexpr size_t shortest_chunk = 256;
    for (size_t length = std::bit_ceil(std::max(2 * shorter, shortest_chunk));
         length <= std::min(longer / 2, order_); length *= 2) {
      const size_t step = length - shorter + 1;
      const size_t chunks = (longer - length) / step + 1;
      const size_t rest = std::max<size_t>(shorter - 1 + longer - chunks * step, 1);
      const std::optional<Layout> ends = cheapest_cut({rest, shorter, problem.wrap});
      if (!ends) continue;
      const double cost =
          real(problem.rows) * (real(2 * chunks + 1) * transform_cost(length) + 2 * costs_.call + ends->cost);
      if (best && cost >= best->cost) continue;
      best = {{length, length, false, {length, length}, Wrap::cyclic}, cost, chunks, ends->cut};
    }
    return best;
  }

 private:
  static double real(size_t count) { return static_cast<double>(count); }

  [[nodiscard]] double transform_cost(size_t length) const {
    return real(length) * (std::countr_zero(length) + costs_.pass);
  }

  [[nodiscard]] double cost_of(const Pieces& pieces, const Problem& problem) const {
    double each_row = 0;
    double calls = pieces.are_cosets ? cosets_cost : 0;
    for (size_t start = 0; start < pieces.words; start += pieces.length_at(start)) {
      each_row += 3 * transform_cost(pieces.length_at(start));
      calls += costs_.call;
      if (start == 0) continue;
      const size_t folds =
          std::min(problem.size_a, start) + std::min(problem.size_b, start) + 2 * pieces.words - start;
      each_row += costs_.fold * real(pieces.are_cosets ? 8 * pieces.words : folds);
    }
    return real(problem.rows) * each_row + calls;
  }

  Costs costs_;
  size_t order_;
  u128 cosets_;
};

}  // namespace

std::optional<Layout> layout_of(const Problem& problem, size_t order, u128 cosets) {
  return Planner(problem.on_gpu, order, cosets).cheapest(problem);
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
