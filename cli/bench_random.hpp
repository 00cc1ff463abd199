// Rows for timing the random generators.
#pragma once

#include <memory>

#include "cli/bench_operand.hpp"
#include "cli/benchmark.hpp"

namespace moduli::cli {

/// An array for the sides of a row to fill.
template <class T>
class FilledArray {
 public:
  FilledArray(std::size_t size, Device device) : array_(std::make_shared<Operand<T>>(size, device)) {}

  /// fill(span) may change what it holds.
  template <class Fill>
  Side side(std::string name, Fill fill) const {
    return {std::move(name),
            [array = array_, own = std::make_shared<Fill>(std::move(fill))](std::size_t repeats) {
              array->repeat(repeats, [&](auto span) { (*own)(span); });
            }};
  }

  /// One side for each generator, which calls fill(generator, span).
  template <class Fill>
  std::vector<Side> generators(Fill fill) const {
    const auto of = [&]<class G>(G generator) {
      return side(decltype(G::engine)::name, [generator, fill](auto span) mutable { fill(generator, span); });
    };
    return {of(random::Mrg32k3a()), of(random::Mrg31k3p()), of(random::Lfsr113()), of(random::Philox4x32())};
  }

 private:
  std::shared_ptr<Operand<T>> array_;
};

inline constexpr auto fill_uniform = [](auto& generator, auto span) { generator.fill_uniform(span); };
inline constexpr auto fill_normal = [](auto& generator, auto span) { generator.fill_normal(span); };

}  // namespace moduli::cli
