// What is said of one test, on standard output and in a results file.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "cli/output.hpp"
#include "moduli/mersenne.hpp"

namespace moduli::cli {

/// An empty text or optional is a field that this test does not have.
struct TestRecord {
  std::uint64_t exponent = 0;
  std::string method;
  std::string status;
  std::uint64_t iterations = 0;
  std::string res64;
  std::optional<std::uint64_t> exponent_factor;
  std::vector<std::string> factors;
  /// With these, the status is that of the cofactor.
  std::optional<std::vector<std::string>> known_factors;
  std::uint64_t errors = 0;
  std::string proof;
  std::optional<std::uint64_t> proof_power;
  std::string proof_md5;
  std::string res2048;
  std::string device;
  std::string isa;
  std::string engine;
  std::optional<std::uint64_t> length;
  double seconds = 0;

  [[nodiscard]] bool is(mersenne::Method other) const { return method == to_string(other); }
  [[nodiscard]] bool is(mersenne::Status other) const { return status == to_string(other); }
};

/// Calls visit(name, member) in the order of the output.
template <class Record, class Visit>
void for_each_field(Record& record, const Visit& visit) {
  visit("exponent", record.exponent);
  visit("method", record.method);
  visit("status", record.status);
  visit("iterations", record.iterations);
  visit("res64", record.res64);
  visit("exponent_factor", record.exponent_factor);
  visit("factors", record.factors);
  visit("known_factors", record.known_factors);
  visit("errors", record.errors);
  visit("proof", record.proof);
  visit("proof_power", record.proof_power);
  visit("proof_md5", record.proof_md5);
  visit("res2048", record.res2048);
  visit("device", record.device);
  visit("isa", record.isa);
  visit("engine", record.engine);
  visit("length", record.length);
  visit("seconds", record.seconds);
}

TestRecord record_of(const mersenne::TestResult& result, const std::vector<std::string>& known_factors);

/// Whether a record that was read back has an exponent, a method and a status that a test can give.
bool is_well_formed(const TestRecord& record);

Fields fields_of(const TestRecord& record);

/// "M11 is composite"
std::string statement(const TestRecord& record);

/// The statement, with its factors or its residue.
std::string summary(const TestRecord& record);

}  // namespace moduli::cli
