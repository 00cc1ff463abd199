#include <array>
#include <charconv>

#include "cli/number_file.hpp"
#include "cli/print_lines.hpp"
#include "moduli/number_theory.hpp"

namespace moduli::cli {
namespace {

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
  print_lines(count, [&](std::string& text, std::size_t index) {
    append(text, index);
    text += !json ? "\n" : index + 1 < count ? R"(", ")" : "\"]}\n";
  });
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
