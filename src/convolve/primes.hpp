// A product of polynomials modulo primes that have its transforms.
#pragma once

#include <functional>

#include "arrays/mixed_radix.hpp"
#include "arrays/site.hpp"
#include "convolve/layout.hpp"

namespace moduli::detail {

/// The polynomials lie along the last axis, at the site. Any other axes broadcast to `batch`, and need a
/// whole layout.
struct Factors {
  Factors(const View& first, const View& second, std::optional<Wrap> wrap);

  View a;  ///< The longer, or in a batch the one with more rows.
  View b;
  Shape batch;
  bool is_square;
  Layout layout;

  /// Of scratch for so many primes.
  [[nodiscard]] std::size_t words(std::size_t primes) const;
};

/// These hold any sum of 2^30 products of two 128-bit numbers.
inline constexpr std::size_t most_primes = 6;

/// The fewest primes that tell apart all terms, where the operands' magnitudes are at most these.
const MixedRadix& primes_for(const Layout& layout, u128 largest_a, u128 largest_b, bool is_signed);

/// Returns the products, along a new first axis, in `scratch`: a flat array of factors.words() words.
View multiply_modulo(std::span<const u128> primes, const Factors& factors, const View& scratch,
                     const Site& site);

/// Calls use(first, count) on parts of the last axis of `rows`: on the CPU, parts that stay in the cache, on
/// threads.
void for_each_part(const View& rows, const std::function<void(std::size_t, std::size_t)>& use);
inline constexpr std::size_t part_size = 4096;

}  // namespace moduli::detail
