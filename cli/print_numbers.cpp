#include <algorithm>
#include <array>
#include <charconv>

#include "cli/number_file.hpp"
#include "moduli/number_theory.hpp"
#include "moduli/runtime.hpp"
#include "platform/threads.hpp"

namespace moduli::cli {
namespace {

// Each thread spells a run of numbers, and then the runs are written in order.
constexpr std::size_t numbers_per_run = 1 << 14;

template <Word T>
void append_decimal(std::string& text, T value) {
  if constexpr (sizeof(T) > sizeof(std::uint64_t)) {
    text += to_string(value);
  } else {
    std::array<char, 20> digits{};
    text.append(digits.data(), std::to_chars(digits.begin(), digits.end(), value).ptr - digits.data());
  }
}

// append(text, index) adds one number.
template <class Append>
void print(std::size_t count, bool json, const Fields& fields, const Append& append) {
  if (json) {
    std::string head = to_json(fields);
    head.pop_back();
    write_output(head + R"(, "values": [")");
  }
  std::vector<std::string> runs(threads());
  for (std::size_t first = 0; first < count; first += runs.size() * numbers_per_run) {
    detail::parallel_for(runs.size(), threads(), [&](std::size_t run, int /*worker*/) {
      std::string text = std::move(runs[run]);  // So that threads do not share a cache line.
      text.clear();
      const std::size_t start = first + run * numbers_per_run;
      for (std::size_t index = start; index < std::min(count, start + numbers_per_run); ++index) {
        append(text, index);
        if (json) {
          text += index + 1 < count ? R"(", ")" : "\"]}\n";
        } else {
          text += '\n';
        }
      }
      runs[run] = std::move(text);
    });
    for (const std::string& text : runs) write_output(text);
  }
}

}  // namespace

template <Word T>
void print_numbers(const std::vector<T>& values, bool json, const Fields& fields) {
  print(values.size(), json, fields,
        [&](std::string& text, std::size_t i) { append_decimal(text, values[i]); });
}

template void print_numbers(const std::vector<std::uint32_t>&, bool, const Fields&);
template void print_numbers(const std::vector<std::uint64_t>&, bool, const Fields&);
template void print_numbers(const std::vector<u128>&, bool, const Fields&);

void print_numbers(const WideIntegers& values, bool json, const Fields& fields) {
  print(values.size(), json, fields, [&](std::string& text, std::size_t i) { text += values.decimal(i); });
}

}  // namespace moduli::cli
