// The candidates 2kp + 1 of a range, cut into segments for a sieve. A wheel of small primes leaves some
// classes of k, and a segment is a run of one class. A row has one segment of each.
#pragma once

#include <memory>
#include <vector>

#include "moduli/core/factoring.hpp"
#include "moduli/core/reduction.hpp"
#include "moduli/device.hpp"

namespace moduli::detail {

inline constexpr std::uint32_t segment_length = 1 << 15;  // Its bytes fit the first cache, or shared memory.

/// The candidates first + step i, for i below the length.
struct Segment {
  u128 first;
  std::uint64_t step;
  std::uint32_t length;
};

struct SievePrime {
  std::uint32_t prime;
  std::uint32_t weights[3];  ///< -2^(32 i) / step
  std::uint64_t reciprocal;

  /// The index of a segment's first candidate that it divides.
  [[nodiscard]] MODULI_INLINE std::uint32_t first_multiple(u128 first) const {
    std::uint64_t sum = 0;
    MODULI_UNROLL
    for (int i = 0; i < 3; ++i)
      sum += std::uint64_t{weights[i]} * static_cast<std::uint32_t>(first >> 32 * i);
    return static_cast<std::uint32_t>(reduce_word<std::uint64_t>(sum, prime, reciprocal));
  }
};

/// Segments that follow one another, row by row.
struct Rows {
  u128 origin;  ///< The candidate of class 0 that would start the first row.
  u128 end;
  std::uint64_t step;
  const std::uint64_t* offsets;  ///< From the origin to each class.
  std::uint32_t classes;

  [[nodiscard]] MODULI_INLINE Segment at(std::uint32_t index) const {
    const std::uint64_t span = step * segment_length;
    const u128 first = origin + u128{span} * (index / classes) + offsets[index % classes];
    if (first + span <= end) return {first, step, segment_length};
    return {
        first, step,
        first < end ? static_cast<std::uint32_t>(static_cast<std::uint64_t>(end - first - 1) / step + 1) : 0};
  }
};

struct FactorSearch {
  /// For the candidates from `low` to high - 1, and p above 11. It may start a little below `low`.
  /// It sieves by primes below the depth.
  FactorSearch(std::uint32_t exponent, u128 low, u128 high, std::uint32_t depth);

  std::uint32_t p;
  std::vector<std::uint64_t> offsets;
  std::vector<SievePrime> primes;
  Rows rows;  ///< Its offsets are the ones here.
  int candidate_bits;
};

/// Tests segments on one device.
class FactorTester {
 public:
  virtual ~FactorTester() = default;
  /// Adds the candidates that may be divisors, in any order, from so many segments of the rows that start
  /// there.
  virtual void test(u128 origin, std::uint32_t segments, std::vector<u128>& suspects) = 0;
};

// A deeper sieve would cost more than the tests that it saves.
inline constexpr std::uint32_t cpu_sieve_depth = 1 << 13;
inline constexpr std::uint32_t cuda_sieve_depth = 1 << 17;

std::unique_ptr<FactorTester> cpu_tester(const FactorSearch& search);
std::unique_ptr<FactorTester> cuda_tester(const FactorSearch& search, Device device);

}  // namespace moduli::detail
