#include "moduli/mersenne.hpp"

#include <iomanip>
#include <sstream>

#include "cli/command.hpp"
#include "cli/number.hpp"
#include "cli/output.hpp"
#include "cli/progress.hpp"
#include "moduli/runtime.hpp"

namespace moduli::cli {
namespace {

struct Exponents {
  std::uint64_t first, last;
  bool primes_only;
};

Exponents parse_exponents(const std::string& text) {
  const auto parse = [](std::string_view part, const std::string& name, u128 least) {
    return static_cast<std::uint64_t>(parse_bounded(part, name, least, mersenne::max_exponent));
  };
  const std::size_t dots = text.find("..");
  if (dots == std::string::npos) {
    const std::uint64_t exponent = parse(text, "P", 2);
    return {exponent, exponent, false};
  }
  const std::uint64_t first = parse(text.substr(0, dots), "FROM", 0);
  return {first, parse(text.substr(dots + 2), "TO", first), true};
}

std::string hexadecimal(std::uint64_t res64) {
  std::ostringstream text;
  text << std::hex << std::setfill('0') << std::setw(16) << res64;
  return text.str();
}

std::string summary(const mersenne::TestResult& result, const std::string& engine) {
  std::string text = "M" + std::to_string(result.exponent);
  text += result.status == mersenne::Status::partial ? " is undecided"
                                                     : " is " + std::string(to_string(result.status));
  if (result.exponent_factor) text += ": M" + std::to_string(*result.exponent_factor) + " divides it";
  if (!result.res64) return text;
  text +=
      " (res64 " + hexadecimal(*result.res64) + " after " + std::to_string(result.iterations) + " steps, ";
  if (result.words != 0) text += std::to_string(result.words) + " words on " + engine + ", ";
  return text + format_seconds(result.seconds) + ")";
}

void report(const mersenne::TestResult& result, bool json) {
  Fields fields = {{"exponent", std::uint64_t{result.exponent}},
                   {"method", std::string("ll")},
                   {"status", std::string(to_string(result.status))},
                   {"iterations", result.iterations}};
  if (result.res64) fields.emplace_back("res64", hexadecimal(*result.res64));
  if (result.exponent_factor) fields.emplace_back("exponent_factor", std::uint64_t{*result.exponent_factor});
  std::string engine = to_string(result.device);
  fields.emplace_back("device", engine);
  if (result.words != 0 && !result.device.is_cuda()) {
    engine = to_string(isa());
    fields.emplace_back("isa", engine);
  }
  if (result.words != 0) fields.emplace_back("length", std::uint64_t{result.words});
  fields.emplace_back("seconds", result.seconds);
  print_result(json, fields, summary(result, engine));
}

mersenne::TestResult test(std::uint64_t exponent, mersenne::TestOptions options) {
  std::optional<Progress> bar;
  options.progress = [&](std::uint64_t done, std::uint64_t total) {
    if (!bar) bar.emplace("M" + std::to_string(exponent), "steps", total, done);
    bar->update(done);
  };
  return mersenne::lucas_lehmer(exponent, options);
}

void run(const Arguments& arguments) {
  mersenne::TestOptions options{.device = arguments.device};
  if (arguments.has("--iterations")) options.iterations = arguments.number("--iterations", 0, UINT64_MAX);
  // All are parsed first: a slip in the last must not show up after days of work.
  std::vector<Exponents> work;
  for (const std::string& text : arguments.given.at("P")) work.push_back(parse_exponents(text));
  for (const auto& [first, last, primes_only] : work) {
    bool any = false;
    for (std::uint64_t exponent = first; exponent <= last; ++exponent) {
      if (primes_only && !is_prime(exponent)) continue;
      report(test(exponent, options), arguments.json);
      any = true;
    }
    if (!any) warn("no exponent in " + std::to_string(first) + ".." + std::to_string(last) + " is prime");
  }
}

}  // namespace

Command mersenne_command() {
  using enum Option::Count;
  return {"mersenne",
          "Test whether 2^P-1 is prime",
          {{"P", one_or_more, "An exponent from 2 to 2^31, or FROM..TO for the primes in that range"},
           {"--method", optional, "ll is the Lucas-Lehmer test (default)", "METHOD", {"ll"}},
           {"--iterations", optional, "Stop after N steps, and print the low 64 bits of the residue", "N"}},
          {"44497", "2..5000 --json", "136279841 --method ll --iterations 1000 --device cuda"},
          run};
}

}  // namespace moduli::cli
