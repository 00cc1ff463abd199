#include "cli/exponents.hpp"

#include <algorithm>
#include <filesystem>
#include <stdexcept>

#include "cli/number.hpp"
#include "cli/number_file.hpp"
#include "cli/results_file.hpp"
#include "moduli/mersenne.hpp"

namespace moduli::cli {
namespace {

std::uint32_t parse_exponent(std::string_view text, const std::string& name, std::uint32_t least) {
  return static_cast<std::uint32_t>(parse_bounded(text, name, least, mersenne::max_exponent));
}

std::vector<std::uint32_t> read_skip_list(const std::string& path) {
  std::optional<std::vector<std::uint32_t>> exponents = answered_exponents(path);
  if (!exponents) exponents = read_bounded(path, 0, UINT32_MAX);
  std::ranges::sort(*exponents);
  return std::move(*exponents);
}

bool names_a_file(const std::string& text) {
  std::error_code error;
  return text == "-" || (std::filesystem::exists(text, error) && !std::filesystem::is_directory(text, error));
}

}  // namespace

Exponents::Exponents(const Arguments& arguments) {
  std::vector<std::string> texts;
  if (arguments.has("P")) texts = arguments.given.at("P");
  if (texts.empty() && !arguments.has("--file")) {
    throw std::invalid_argument("no exponent is named: use P, FROM..TO or --file FILE");
  }
  if (std::ranges::count(texts, "-") + (arguments.text("--file") == "-") + (arguments.text("--skip") == "-") >
      1) {
    throw std::invalid_argument("standard input is named twice: use a file for one of the lists");
  }
  for (const std::string& text : texts) add_argument(text);
  if (arguments.has("--file")) add_file(arguments.text("--file"));
  if (arguments.has("--skip")) skipped_ = read_skip_list(arguments.text("--skip"));
}

// A number goes before a file of that name, as for multiply.
void Exponents::add_argument(const std::string& text) {
  try {
    if (const std::size_t dots = text.find(".."); dots != std::string::npos) {
      add_range(text.substr(0, dots), text.substr(dots + 2));
    } else {
      const std::uint32_t exponent = parse_exponent(text, "P", 2);
      runs_.push_back({exponent, exponent, false});
    }
  } catch (const std::invalid_argument&) {
    if (!names_a_file(text)) throw;
    add_file(text);
  }
}

void Exponents::add_range(const std::string& from, const std::string& to) {
  const std::uint32_t start = parse_exponent(from, "FROM", 0);
  Run run{start, parse_exponent(to, "TO", start), true};
  while (run.first <= run.last && !is_prime(run.first)) ++run.first;
  if (run.first > run.last) {
    warn("no exponent in " + std::to_string(start) + ".." + std::to_string(run.last) + " is prime");
  }
  runs_.push_back(run);
}

void Exponents::add_file(const std::string& path) {
  for (const std::uint32_t exponent : read_bounded(path, 2, mersenne::max_exponent)) {
    runs_.push_back({exponent, exponent, false});
  }
}

std::optional<std::uint32_t> Exponents::next() {
  for (; current_ < runs_.size(); ++current_) {
    for (Run& run = runs_[current_]; run.first <= run.last;) {
      const std::uint32_t exponent = run.first++;
      if (run.primes_only && !is_prime(exponent)) continue;
      if (!std::ranges::binary_search(skipped_, exponent)) return exponent;
    }
  }
  return std::nullopt;
}

}  // namespace moduli::cli
