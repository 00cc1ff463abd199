// Products of rows of polynomials modulo each of some primes that have their transforms.
#pragma once

#include <functional>

#include "convolve/layout.hpp"
#include "convolve/moves.hpp"

namespace moduli::detail {

template <class T>
struct Product {
  /// Takes the residues of some of the output's terms, and may overwrite them. Threads may call it at once.
  using Sink = std::function<void(const Residues<T>& residues, const Terms& out)>;

  const Layout& layout;
  std::span<const u128> primes;
  /// If set, the operands count modulo this plus 1. It fits 64 bits, and T unless that is the prime.
  std::optional<std::uint64_t> largest;

  /// For a GPU, whatever the strides.
  [[nodiscard]] std::size_t scratch_bytes(std::size_t rows) const;

  /// Whether it starts on the output before it has read all of the operands.
  [[nodiscard]] bool writes_early(std::size_t rows, bool on_gpu) const;

  /// All have the same rows, and the operands are at the site. An operand may repeat one row. The scratch is
  /// a GPU's.
  void run(Terms a, Terms b, const Terms& out, std::byte* scratch, const Site& site, const Sink& sink) const;
};

extern template struct Product<std::uint32_t>;
extern template struct Product<std::uint64_t>;
extern template struct Product<u128>;

}  // namespace moduli::detail
