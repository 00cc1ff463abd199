// The kind of test that a scan's options ask for.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "cli/command.hpp"
#include "cli/test_record.hpp"

namespace moduli::cli {

struct TestRequest {
  /// Refuses options that contradict each other.
  explicit TestRequest(const Arguments& arguments);

  /// Whether an earlier result for the exponent makes the test needless.
  [[nodiscard]] bool is_answered_by(const TestRecord& record) const;

  /// ll or prp. Empty for the quickest sure way.
  std::optional<mersenne::Method> method;
  std::optional<std::uint64_t> iterations;
  std::optional<std::uint64_t> proof_power;
  /// In decimal, smallest first.
  std::vector<std::string> known_factors;
};

}  // namespace moduli::cli
