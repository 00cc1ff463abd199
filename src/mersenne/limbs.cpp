#include "mersenne/limbs.hpp"

#include <algorithm>

namespace moduli::detail {

void reduce_limbs(std::span<std::uint64_t> limbs, std::uint32_t exponent, std::int64_t addend) {
  const auto top_bits = static_cast<int>(exponent - 64 * (limbs.size() - 1));
  const std::uint64_t top_mask = ~std::uint64_t{0} >> (64 - top_bits);
  const std::span<std::uint64_t> lower = limbs.first(limbs.size() - 1);
  // What passes bit p, carry or borrow, comes round to bit 0.
  i128 carry = addend;
  do {
    for (auto limb = lower.begin(); limb != lower.end() && carry != 0; ++limb) {
      carry += *limb;
      *limb = static_cast<std::uint64_t>(carry);
      carry >>= 64;
    }
    carry += limbs.back();
    limbs.back() = static_cast<std::uint64_t>(carry) & top_mask;
    carry >>= top_bits;
  } while (carry != 0);
  if (limbs.back() == top_mask && std::ranges::all_of(lower, [](std::uint64_t limb) { return ~limb == 0; })) {
    std::ranges::fill(limbs, 0);
  }
}

}  // namespace moduli::detail
