// From a seed to a state. These bits can never change.
#pragma once

#include "moduli/core/random/mrg.hpp"
#include "moduli/core/random/philox.hpp"
#include "moduli/core/random/state.hpp"

namespace moduli::detail {

template <class Engine>
MODULI_FN constexpr random::State<Engine> seeded(std::uint64_t seed) {
  if constexpr (std::is_same_v<Engine, PhiloxEngine>) {
    return random::State<Engine>(
        {1, 0, 0, 0, 0, static_cast<std::uint32_t>(seed), static_cast<std::uint32_t>(seed >> 32)});
  } else if constexpr (std::is_same_v<Engine, Mrg32k3aEngine>) {
    // R's set.seed.
    auto scrambled = static_cast<std::uint32_t>(seed);
    const auto next = [&] { return scrambled = 69069 * scrambled + 1; };
    for (int i = 0; i < 50; ++i) next();
    std::int64_t words[6] = {};
    for (std::int64_t& word : words) {
      do word = next();
      while (word >= Engine::Y::modulus);
    }
    return random::State<Engine>(words);
  } else {
    // The last block of 2^64, so that a Philox generator with the same seed does not repeat the words.
    auto source = seeded<PhiloxEngine>(seed);
    source.engine.counter[2] = source.engine.counter[3] = UINT32_MAX;
    std::int64_t words[Engine::max_words] = {};
    for (int i = 0; i < Engine::max_words; ++i)
      words[i] = source.integer(Engine::least_word(i), Engine::word_limit(i));
    return random::State<Engine>(words);
  }
}

}  // namespace moduli::detail
