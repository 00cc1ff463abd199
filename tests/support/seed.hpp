// Settings that ./test passes to the test programs.
#pragma once

#include <gtest/gtest.h>

#include <cstdint>
#include <cstdlib>
#include <random>
#include <string>

namespace moduli::test {

/// A generator seeded from MODULI_TEST_SEED. While it lives, every failure names the seed.
class SeededRandom : public std::mt19937_64 {
 public:
  SeededRandom()
      : std::mt19937_64(chosen_seed()),
        trace_(__FILE__, __LINE__, "MODULI_TEST_SEED=" + std::to_string(chosen_seed())) {}

 private:
  static std::uint64_t chosen_seed() {
    const char* text = std::getenv("MODULI_TEST_SEED");
    return text != nullptr ? std::stoull(text) : 1;
  }
  testing::ScopedTrace trace_;
};

/// True under ./test --long.
inline bool long_run() { return std::getenv("MODULI_TEST_LONG") != nullptr; }

}  // namespace moduli::test
