// Squaring modulo a Mersenne number 2^p - 1, and the tests of whether it is prime.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "moduli/arguments.hpp"
#include "moduli/checkpoints.hpp"
#include "moduli/device.hpp"
#include "moduli/engine.hpp"

namespace moduli::detail {
class MersenneEngine;
}

namespace moduli::mersenne {

inline constexpr std::uint32_t max_exponent = std::uint32_t{1} << 31;

/// A transform length, and the exponents that it takes.
struct Length {
  std::uint32_t words;
  std::uint32_t smallest_exponent;
  std::uint32_t largest_exponent;
};

/// The lengths of a device, in increasing order. The CPU's depend on its instruction set.
std::vector<Length> lengths(Device device = Device::cpu(), Engine engine = Engine::exact);

/// The device with the quickest squarings for this exponent, unless starting it would take longer than
/// that many of them on the CPU.
Device fastest_device(std::uint64_t exponent, std::uint64_t squarings);

/// The engine that tests and factoring take by default.
Engine fastest_engine(Device device);

struct SquarerOptions {
  Device device = Device::cpu();
  /// One of lengths(device, engine). By default the quickest that takes the exponent.
  std::optional<std::uint32_t> words = {};
  /// Only the exact one is proven for every residue.
  Engine engine = Engine::exact;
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

  [[nodiscard]] Device device() const;
  /// These two change if a residue turns out to be too much for doubles of that length.
  [[nodiscard]] Engine engine() const;
  /// The transform's length, or 0 if there is none.
  [[nodiscard]] std::uint32_t words() const;

 private:
  std::unique_ptr<detail::MersenneEngine> engine_;
};

enum class Status { prime, composite, partial, probable_prime };
std::string_view to_string(Status status);

/// What gave the answer, from cheap to dear. `exponent` is for 2 and for a composite exponent.
enum class Method { exponent, trial_factor, pm1, prp, ll };
std::string_view to_string(Method method);

struct TestOptions {
  /// By default the fastest.
  std::optional<Device> device = {};
  /// Stops after this many squarings, if the whole test has more. Such a run has no checks and no files.
  std::optional<std::uint64_t> iterations = {};
  /// Called several times a second, with the steps of the present stage. An exception from it ends the test.
  std::function<void(std::uint64_t done, std::uint64_t total)> progress = {};
  Checkpoints* checkpoints = nullptr;
  Notice notice = {};
  /// Called with each stage's name as it starts: "PRP", "Lucas-Lehmer", "trial factoring", "P-1 stage 1".
  std::function<void(std::string_view)> stage = {};
  /// For prp, in decimal: what is left of 2^p - 1 after division by these is tested.
  std::vector<std::string> known_factors = {};
  /// For the second stage of P-1: see Pm1Options.
  std::optional<std::uint64_t> memory = {};
  /// By default the quickest.
  std::optional<Engine> engine = {};
};

struct TestResult {
  std::uint32_t exponent;
  Status status;
  std::uint64_t iterations;
  /// The low 64 bits of the last residue. Empty where a factor gave the answer.
  std::optional<std::uint64_t> res64;
  /// The least prime factor d of a composite exponent: 2^d - 1 divides 2^p - 1.
  std::optional<std::uint32_t> exponent_factor;
  Device device;
  std::uint32_t words;
  double seconds;
  Method method;
  /// Primes in decimal, smallest first.
  std::vector<std::string> factors;
  /// The low 2048 bits of the last residue, least significant limb first.
  std::array<std::uint64_t, 32> res2048;
  /// The checks that failed, after each of which the work was done again.
  std::uint32_t errors;
  /// The bits by which a Lucas-Lehmer test's first value was rotated. The residue does not depend on it.
  std::uint32_t shift;
  Engine engine;
};

/// Decides whether 2^p - 1 is prime, for p from 2 to max_exponent.
TestResult lucas_lehmer(Natural<std::uint64_t> exponent, const TestOptions& options = {});

/// Fermat's test to base 3. The residue of a whole test is 3^(2^p - 2), which is 1 for a prime.
TestResult prp(Natural<std::uint64_t> exponent, const TestOptions& options = {});

/// Decides by the quickest sure way: trial factoring, P-1 where it pays, PRP, and then Lucas-Lehmer.
/// With `iterations` it is lucas_lehmer.
TestResult test(Natural<std::uint64_t> exponent, const TestOptions& options = {});

/// lucas_lehmer, prp, test, or a function of the caller's that calls them.
using Test = std::function<TestResult(std::uint64_t exponent, const TestOptions& options)>;

struct ScanOptions {
  Test method = test;
  /// For each test. Its `checkpoints` give the folder and the interval, and a test's files are removed once
  /// it is reported. Its `progress` and `stage` are not used.
  TestOptions each = {};
  /// The devices to share the tests among, if `each` names none. By default the CPU and every GPU, by size.
  std::vector<Device> devices = {};
  /// Called several times a second for the test that is to be reported next. An exception ends the scan.
  std::function<void(std::uint32_t exponent, std::string_view stage, std::uint64_t done, std::uint64_t total)>
      progress = {};
  /// Makes a result safe that has to wait for an earlier one: after the checkpoints' interval, and when the
  /// scan is stopped. The test's files are then removed. It is still reported in its turn.
  std::function<void(const TestResult&)> keep = {};
};

/// Tests the exponents that `next` gives until it is empty, many at a time, and reports them in that order.
/// Every callback but the method runs on the calling thread.
void scan(const std::function<std::optional<std::uint64_t>()>& next,
          const std::function<void(const TestResult&)>& report, const ScanOptions& options = {});

std::vector<TestResult> scan(std::span<const std::uint64_t> exponents, const ScanOptions& options = {});

}  // namespace moduli::mersenne
