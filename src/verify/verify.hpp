// Checks an implementation of the ieee and angle functions against a reference.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "moduli/device.hpp"
#include "verify/batch.hpp"

namespace moduli::verify {

std::string name_of(Function function);
/// "float" or "double"
std::string type_of(Overload overload);
int arity_of(Overload overload);

/// The code under test, ready to run on one device.
struct Subject {
  Device device;
  unsigned long long defined;  ///< A set of Overload::bit.
  std::function<void(const Batch&)> evaluate;
  bool is_moduli = false;
  std::vector<Function> misdeclared =
      {};  ///< A source seems to declare them, but not so that they are found.

  [[nodiscard]] bool defines(Overload overload) const { return (defined & overload.bit()) != 0; }
};

/// The array functions, and the scalar core beside them.
Subject moduli_subject(Device device);
/// libm, or CUDA's functions.
Subject vendor_subject(Device device);
/// What the file defines in namespace candidate. "-" is standard input.
Subject source_subject(const std::filesystem::path& file, Device device);

struct Cases {
  std::uint64_t aimed = 0;
  std::uint64_t patterns = 0;
  std::vector<std::uint64_t> given = {};  ///< If there are any, the bits of the only case's operands.

  /// That many bit patterns with their share of aimed cases, or all the cases if there are no more.
  static Cases with_patterns(Overload overload, std::uint64_t count);
  /// All the cases of one float, or else as many as the device does in seconds.
  static Cases whole(Overload overload, Device device);
  [[nodiscard]] std::uint64_t total() const { return given.empty() ? aimed + patterns : 1; }
};

/// Floating values are in C's hexadecimal form.
struct Failure {
  std::uint64_t position;  ///< In the order of the cases.
  std::string operand_bits;
  std::string operands;
  std::string result;
  std::string core_result;  ///< Empty unless moduli's scalar core gave another.
  std::string expected;
};

struct Report {
  std::uint64_t failed = 0;
  std::uint64_t skipped = 0;
  double worst_error = 0;  ///< In ULP
  std::vector<Failure> first_failures;
};

/// The report is the same for any thread count. `progress` is told how many cases are done.
Report check(const Subject& subject, Overload overload, const Cases& cases,
             const std::function<void(std::uint64_t)>& progress);

}  // namespace moduli::verify
