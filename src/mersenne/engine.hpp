// What each way of squaring modulo 2^p - 1 provides.
#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "mersenne/lengths.hpp"
#include "moduli/device.hpp"
#include "moduli/runtime.hpp"

namespace moduli::detail {

/// Squarer's operations, on checked arguments.
class MersenneEngine {
 public:
  virtual ~MersenneEngine() = default;
  virtual void set(std::span<const std::uint64_t> limbs) = 0;
  /// `count` is at least 1.
  virtual void square(std::uint64_t count, std::int32_t addend) = 0;
  /// Into ceil(p / 64) limbs that are zero.
  virtual void get(std::span<std::uint64_t> limbs) const = 0;
};

/// Returns the exponent, or throws if it is out of range.
std::uint32_t checked_exponent(std::uint64_t exponent);

std::unique_ptr<MersenneEngine> schoolbook_engine(std::uint32_t exponent);

namespace weighted {

LengthRules cpu_rules(Isa set);
std::unique_ptr<MersenneEngine> cpu_engine(std::uint32_t exponent, const Modulated& length, Isa set);

inline constexpr LengthRules cuda_rules{
    .primes = 3, .prime_bits = 31, .shortest_line = 16, .first_exponent = 0, .odd_cost = 1.14};
std::unique_ptr<MersenneEngine> cuda_engine(std::uint32_t exponent, const Modulated& length, Device device);

}  // namespace weighted
}  // namespace moduli::detail
