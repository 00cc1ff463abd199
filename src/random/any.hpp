// A generator that is chosen at run time, for the command line and the Python package.
#pragma once

#include <optional>
#include <variant>

#include "moduli/random.hpp"

namespace moduli::detail {

using AnyGenerator = std::variant<random::Mrg32k3a, random::Mrg31k3p, random::Lfsr113, random::Philox4x32>;

template <class G>
using EngineOf = decltype(G::engine);

/// From its words, from a seed, or else the default. Only Philox takes both: the seed is then its key.
AnyGenerator make_generator(std::string_view name, const std::optional<std::vector<std::int64_t>>& words,
                            std::optional<AnyInteger> seed);

template <class Engine>
random::Jump<Engine> long_jump(LongExponent count) {
  const random::Jump<Engine> step(count.negative ? -1 : 1);
  random::Jump<Engine> sum;
  for (std::size_t i = count.limbs.size(); i-- > 0;) {
    sum = sum + step.times(count.limbs[i]);
    if (i > 0) sum = sum.doubled(64);
  }
  return sum;
}

}  // namespace moduli::detail
