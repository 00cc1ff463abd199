#include "cli/test_record.hpp"

#include <algorithm>
#include <iomanip>
#include <span>
#include <sstream>

#include "cli/progress.hpp"
#include "moduli/runtime.hpp"

namespace moduli::cli {
namespace {

using mersenne::Method;
using mersenne::Status;

std::string hexadecimal(std::span<const std::uint64_t> limbs) {
  std::ostringstream text;
  text << std::hex << std::setfill('0');
  for (std::size_t i = limbs.size(); i-- > 0;) text << std::setw(16) << limbs[i];
  return text.str();
}

template <class T>
void add_field(Fields& fields, const char* name, const T& value) {
  fields.emplace_back(name, value);
}

template <class T>
void add_field(Fields& fields, const char* name, const std::optional<T>& value) {
  if (value) fields.emplace_back(name, *value);
}

void add_field(Fields& fields, const char* name, const std::string& text) {
  if (!text.empty()) fields.emplace_back(name, text);
}

std::string divisors(const TestRecord& record) {
  if (record.exponent_factor) return ": M" + std::to_string(*record.exponent_factor) + " divides it";
  std::string text;
  for (const std::string& factor : record.factors) text += (text.empty() ? ": " : " and ") + factor;
  return text.empty() ? "" : text + (record.factors.size() == 1 ? " divides it" : " divide it");
}

std::string effort(const TestRecord& record) {
  if (record.res64.empty()) return "";
  std::string text = " (res64 " + record.res64 + " after " + std::to_string(record.iterations) +
                     (record.is(Method::prp) ? " PRP steps, " : " steps, ");
  if (record.length) {
    text += std::to_string(*record.length) + " words on " + (record.isa.empty() ? record.device : record.isa);
    text += ", ";
  }
  if (record.errors != 0) text += "failed checks: " + std::to_string(record.errors) + ", ";
  return text + format_seconds(record.seconds) + ")";
}

}  // namespace

TestRecord record_of(const mersenne::TestResult& result, const std::vector<std::string>& known_factors) {
  TestRecord record;
  record.exponent = result.exponent;
  record.method = to_string(result.method);
  record.status = to_string(result.status);
  record.iterations = result.iterations;
  if (result.res64) record.res64 = hexadecimal({&*result.res64, 1});
  if (result.res64 && result.method == Method::prp) record.res2048 = hexadecimal(result.res2048);
  record.exponent_factor = result.exponent_factor;
  record.factors = result.factors;
  if (!known_factors.empty()) record.known_factors = known_factors;
  record.errors = result.errors;
  record.device = to_string(result.device);
  if (result.words != 0) record.engine = to_string(result.engine);
  if (result.words != 0) record.length = result.words;
  if (result.words != 0 && !result.device.is_cuda()) record.isa = to_string(isa());
  record.seconds = result.seconds;
  return record;
}

bool is_well_formed(const TestRecord& record) {
  const auto is = [&](auto value) { return record.is(value); };
  constexpr std::array methods = {Method::exponent, Method::trial_factor, Method::pm1, Method::prp,
                                  Method::ll};
  constexpr std::array statuses = {Status::prime, Status::composite, Status::partial, Status::probable_prime};
  return record.exponent >= 2 && record.exponent <= mersenne::max_exponent &&
         std::ranges::any_of(methods, is) && std::ranges::any_of(statuses, is);
}

Fields fields_of(const TestRecord& record) {
  Fields fields;
  for_each_field(record, [&](const char* name, const auto& value) { add_field(fields, name, value); });
  return fields;
}

std::string statement(const TestRecord& record) {
  std::string text = "M" + std::to_string(record.exponent);
  if (record.known_factors) {
    for (const std::string& factor : *record.known_factors) text += '/' + factor;
  }
  return text + " is " + (record.is(Status::partial) ? "undecided" : record.status);
}

std::string summary(const TestRecord& record) {
  const std::string text = statement(record) + divisors(record) + effort(record);
  return text + (record.proof.empty() ? "" : ", proof in " + record.proof);
}

}  // namespace moduli::cli
