// Squaring modulo a Mersenne number 2^p - 1, and the Lucas-Lehmer test.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "moduli/arguments.hpp"
#include "moduli/device.hpp"

namespace moduli::detail {
class MersenneEngine;
}

namespace moduli::mersenne {

inline constexpr std::uint32_t max_exponent = std::uint32_t{1} << 31;

/// A transform length, and the exponents for which it is exact on every residue.
struct Length {
  std::uint32_t words;
  std::uint32_t smallest_exponent;
  std::uint32_t largest_exponent;
};

/// The lengths of a device, in increasing order. The CPU's depend on its instruction set.
std::vector<Length> lengths(Device device = Device::cpu());

/// The device with the quickest squarings for this exponent, unless starting it would take longer than
/// that many of them on the CPU.
Device fastest_device(std::uint64_t exponent, std::uint64_t squarings);

struct SquarerOptions {
  Device device = Device::cpu();
  /// One of lengths(device). By default the quickest that takes the exponent.
  std::optional<std::uint32_t> words = {};
};

/// A residue modulo 2^p - 1, which stays on its device while it is squared. It starts as 0.
/// It keeps the instruction set and the thread count of the moment when it was made.
class Squarer {
 public:
  /// For any p from 2 to max_exponent. One too small for a transform is squared on the CPU.
  explicit Squarer(Natural<std::uint64_t> exponent, const SquarerOptions& options = {});
  Squarer(Squarer&&) noexcept;
  Squarer& operator=(Squarer&&) noexcept;
  ~Squarer();

  /// From a number below 2^p, least significant limb first.
  void set(std::span<const std::uint64_t> limbs);
  /// x becomes x^2 + addend, `count` times. Returns when that is done.
  void square(std::uint64_t count, std::int32_t addend = 0);
  /// The least residue, in ceil(p / 64) limbs.
  [[nodiscard]] std::vector<std::uint64_t> get() const;

  [[nodiscard]] Device device() const { return device_; }
  /// The transform's length, or 0 if there is none.
  [[nodiscard]] std::uint32_t words() const { return words_; }

 private:
  std::uint32_t exponent_;
  std::uint32_t words_ = 0;
  Device device_;
  std::unique_ptr<detail::MersenneEngine> engine_;
};

enum class Status { prime, composite, partial };
std::string_view to_string(Status status);

struct TestOptions {
  /// By default the fastest.
  std::optional<Device> device = {};
  /// Stops after this many squarings, if the whole test has more.
  std::optional<std::uint64_t> iterations = {};
  /// Called several times a second. An exception from it ends the test.
  std::function<void(std::uint64_t done, std::uint64_t total)> progress = {};
};

struct TestResult {
  std::uint32_t exponent;
  Status status;
  std::uint64_t iterations;
  /// The low 64 bits of the last residue. Empty where a composite exponent gave the answer.
  std::optional<std::uint64_t> res64;
  /// The least prime factor d of a composite exponent: 2^d - 1 divides 2^p - 1.
  std::optional<std::uint32_t> exponent_factor;
  Device device;
  std::uint32_t words;
  double seconds;
};

/// Decides whether 2^p - 1 is prime, for p from 2 to max_exponent.
TestResult lucas_lehmer(Natural<std::uint64_t> exponent, const TestOptions& options = {});

}  // namespace moduli::mersenne
