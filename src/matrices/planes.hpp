// A product modulo m as a few exact products of matrices of doubles, the planes.
#pragma once

#include <cstddef>
#include <cstdint>

#include "moduli/core/config.hpp"
#include "platform/dispatch.hpp"

namespace moduli::detail::cpu {

/// The small signed number that a plane takes from a residue: some of its bits, less others or a constant.
struct Limb {
  int shift;
  int other_shift;
  std::uint64_t mask;
  std::uint64_t other_mask;
  std::int64_t constant;
};

/// The longest sums that are formed in doubles.
inline constexpr std::size_t max_depth = 256;
/// Every set's kernel takes so many rows and columns whole, and pads to them.
inline constexpr std::size_t row_granule = 8;
inline constexpr std::size_t column_granule = 24;

/// sums = limbs of a times limbs of b, plus the old sums unless these are the first.
struct PlaneProduct {
  const void* a;  ///< Residues of 64 or 128 bits, in rows with no gaps.
  const void* b;
  bool wide;
  Limb a_limb;
  Limb b_limb;
  std::size_t rows;
  std::size_t depth;
  std::size_t columns;
  double* room;  ///< For b's limbs, with padded columns.
  std::int64_t* sums;
  std::size_t sums_pitch;
  bool first;
};

}  // namespace moduli::detail::cpu

namespace moduli {
MODULI_DECLARE_PER_ISA(void multiply_plane(const detail::cpu::PlaneProduct& product);)
}
