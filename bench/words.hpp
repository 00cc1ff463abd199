// Sides whose result is an array of words.
#pragma once

#include <memory>
#include <numeric>
#include <random>

#include "cli/benchmark.hpp"

namespace moduli::cli {

using Words = std::vector<std::uint64_t>;

inline Words random_words(std::size_t count, std::uint64_t seed, std::uint64_t limit = UINT64_MAX) {
  std::mt19937_64 random(seed);
  Words words(count);
  for (std::uint64_t& word : words) word = random() % limit;
  return words;
}

inline std::uint64_t digest_of(const Words& words) {
  return std::accumulate(words.begin(), words.end(), std::uint64_t{0},
                         [](auto sum, auto x) { return 31 * sum + x; });
}

/// work(out) fills so many words.
template <class Work>
Side side(std::string name, std::size_t count, Work work) {
  const auto out = std::make_shared<Words>(count);
  const auto run = [out, work](std::size_t repeats) {
    for (; repeats > 0; --repeats) work(*out);
  };
  return {std::move(name), run, [out, run] {
            run(1);
            return digest_of(*out);
          }};
}

}  // namespace moduli::cli
