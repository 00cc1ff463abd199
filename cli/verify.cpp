#include "verify/verify.hpp"

#include <algorithm>
#include <chrono>
#include <sstream>

#include "cli/command.hpp"
#include "cli/number.hpp"
#include "cli/output.hpp"
#include "cli/progress.hpp"
#include "cli/verify_report.hpp"

namespace moduli::cli {
namespace {

using verify::Function;
using verify::Overload;

std::vector<std::string> function_names() {
  std::vector<std::string> names;
  for (int i = 0; i < verify::function_count; ++i) names.push_back(name_of(static_cast<Function>(i)));
  return names;
}

verify::Subject load(const std::string& of, Device device) {
  if (of == "moduli") return verify::moduli_subject(device);
  return of == "vendor" ? verify::vendor_subject(device) : verify::source_subject(of, device);
}

/// What was asked for and is there. A function that was named must be there.
std::vector<Overload> select(const Arguments& arguments, const verify::Subject& subject,
                             const std::string& of) {
  const std::vector<std::string> all = function_names();
  const std::string type = arguments.text("--type");
  const std::string wanted = type.empty() ? "float or double" : type;
  std::vector<Overload> selected;
  for (const std::string& name : arguments.has("FUNCTION") ? arguments.given.at("FUNCTION") : all) {
    const auto function = static_cast<Function>(std::find(all.begin(), all.end(), name) - all.begin());
    const std::size_t before = selected.size();
    for (const Overload overload : {Overload{function, false}, Overload{function, true}}) {
      if (subject.defines(overload) && (type.empty() || type == type_of(overload))) {
        selected.push_back(overload);
      }
    }
    if (arguments.has("FUNCTION") && selected.size() == before) {
      throw std::invalid_argument(quote(of) + " defines no " + name + " for " + wanted);
    }
  }
  if (selected.empty()) {
    throw std::invalid_argument(
        quote(of) + " defines none of the functions for " + wanted +
        ": write, for example, namespace candidate { MODULI_FN float round(float x) { ... } }");
  }
  return selected;
}

std::vector<std::uint64_t> parse_bits(const std::string& text, Overload overload) {
  std::vector<std::uint64_t> bits;
  std::istringstream list(text);
  for (std::string item; std::getline(list, item, ',');) {
    bits.push_back(static_cast<std::uint64_t>(
        parse_bounded(item, "--bits", 0, overload.is_double ? UINT64_MAX : UINT32_MAX)));
  }
  if (std::ssize(bits) != arity_of(overload)) {
    throw std::invalid_argument("--bits needs one number for each operand, and " +
                                name_of(overload.function) + " has " + std::to_string(arity_of(overload)));
  }
  return bits;
}

verify::Cases cases_for(const Arguments& arguments, Overload overload, Device device) {
  if (arguments.has("--bits")) return {.given = parse_bits(arguments.text("--bits"), overload)};
  if (arguments.has("--cases")) {
    return verify::Cases::with_patterns(overload, arguments.number("--cases", 0, 1ULL << 48));
  }
  if (arguments.has("--quick")) return verify::Cases::with_patterns(overload, 1 << 20);
  return verify::Cases::whole(overload, device);
}

void run(const Arguments& arguments) {
  if (arguments.has("--bits") && !(arguments.has("FUNCTION") && arguments.has("--type"))) {
    throw std::invalid_argument("--bits needs a FUNCTION and a --type");
  }
  const std::string of = arguments.has("--of") ? arguments.text("--of") : "moduli";
  const Device device = arguments.device ? *arguments.device
                        : gpus().empty() ? Device::cpu()
                                         : Device::cuda();
  const verify::Subject subject = load(of, device);
  for (const Function function : subject.misdeclared) {
    warn(name_of(function) +
         " is not checked: put it in namespace candidate, with the parameter types of C's");
  }
  std::vector<VerifyRow> rows;
  for (const Overload overload : select(arguments, subject, of)) {
    rows.push_back({of, device, overload, cases_for(arguments, overload, device)});
  }
  if (!arguments.json) print_verify_heading(of, device);
  std::size_t failed = 0;
  for (VerifyRow& row : rows) {
    Progress bar(name_of(row.overload.function) + " " + type_of(row.overload), "cases", row.cases.total());
    const auto start = std::chrono::steady_clock::now();
    row.report = check(subject, row.overload, row.cases, [&](std::uint64_t done) { bar.update(done); });
    row.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    print_verify_row(row, arguments.json);
    failed += row.report.failed != 0 ? 1 : 0;
  }
  if (failed != 0) {
    throw CheckFailed(std::to_string(failed) + " of " + std::to_string(rows.size()) + " checks failed");
  }
}

}  // namespace

Command verify_command() {
  using enum Option::Count;
  return {
      "verify",
      "Check floating-point remainders, rounding and angles against a reference",
      {{"FUNCTION", any_number, "The functions to check (default: all that are defined)", "",
        function_names()},
       {"--of", optional, "moduli (default), vendor for libm or CUDA's own, or a C++ source file", "CODE"},
       {"--type", optional, "Only this type (default: both)", "TYPE", {"float", "double"}},
       {"--quick", flag, "The same as --cases 2^20"},
       {"--cases", optional,
        "Bit patterns to try (default: all of one float, else 2^32 on a GPU and 2^26 on a CPU)", "N"},
       {"--bits", optional, "Check only the operands with these bits, as a report's replay command does",
        "X,..."}},
      {"--quick", "fmod remquo --of vendor --type double --device cuda", "--of my_round.cpp --json"},
      run};
}

}  // namespace moduli::cli
