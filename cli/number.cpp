#include "cli/number.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <stdexcept>

#include "arrays/formulas.hpp"
#include "cli/output.hpp"
#include "moduli/number_theory.hpp"

namespace moduli::cli {
namespace {

// Twice the size of the largest known prime.
constexpr double max_bits = 1 << 28;

// number = [sign] product {sign product};  product = power {'*' power};  power = digits ['^' digits]
class Parser {
 public:
  Parser(std::string_view text, std::string_view name) : text_(text), rest_(text), name_(name) {}

  mpz_class number() {
    mpz_class sum = 0;
    do {
      const int sign = take("-") ? -1 : 1;
      if (sign > 0) take("+");
      sum += sign * product();
      // Without a power, 2024-01-31 is more likely a date than a difference.
    } while (text_.find('^') != std::string_view::npos && (rest_.starts_with('+') || rest_.starts_with('-')));
    if (!rest_.empty()) reject();
    return sum;
  }

 private:
  mpz_class product() {
    mpz_class result = 1;
    do {
      const mpz_class base = digits();
      const mpz_class exponent = take("^") ? digits() : 1;
      result *= power(base, exponent);
    } while (take("*"));
    return result;
  }

  mpz_class power(mpz_class base, const mpz_class& exponent) {
    if (base <= 1) return exponent == 0 ? 1 : base;
    long scale = 0;
    const double fraction = mpz_get_d_2exp(&scale, base.get_mpz_t());
    const double times = exponent > max_bits ? max_bits + 1 : exponent.get_d();
    bits_ += (std::log2(fraction) + static_cast<double>(scale)) * times;
    if (bits_ > max_bits) fail("is too large: use a number below 2^268435456");
    mpz_pow_ui(base.get_mpz_t(), base.get_mpz_t(), exponent.get_ui());
    return base;
  }

  mpz_class digits() {
    const bool hexadecimal = take("0x") || take("0X");
    const std::size_t length = std::min(
        rest_.size(), rest_.find_first_not_of(hexadecimal ? "0123456789abcdefABCDEF" : "0123456789"));
    if (length == 0) reject();
    mpz_class value(std::string(rest_.substr(0, length)), hexadecimal ? 16 : 10);
    rest_.remove_prefix(length);
    return value;
  }

  bool take(std::string_view prefix) {
    const bool found = rest_.starts_with(prefix);
    if (found) rest_.remove_prefix(prefix.size());
    return found;
  }

  [[noreturn]] void reject() const {
    fail("is not an integer: use decimal digits, 0x and hexadecimal ones, or a form such as 2^61-1");
  }
  [[noreturn]] void fail(const std::string& cause) const {
    throw std::invalid_argument(std::string(name_) + ": " + quote(text_) + ' ' + cause);
  }

  std::string_view text_;
  std::string_view rest_;
  std::string_view name_;
  double bits_ = 0;  // Of all the powers so far.
};

mpz_class parse_between(std::string_view text, const std::string& name, const mpz_class& least,
                        const mpz_class& most) {
  mpz_class value = parse_number(text, name);
  if (value >= least && value <= most) return value;
  const bool is_power = most > UINT32_MAX && mpz_popcount(most.get_mpz_t()) == 1;
  throw std::invalid_argument(
      name + ": " + quote(text) + " is out of range: use " + least.get_str() + " to " +
      (is_power ? "2^" + std::to_string(mpz_scan1(most.get_mpz_t(), 0)) : most.get_str()));
}

}  // namespace

mpz_class parse_number(std::string_view text, const std::string& name) { return Parser(text, name).number(); }

u128 parse_bounded(std::string_view text, const std::string& name, u128 least, u128 most) {
  return low_bits(parse_between(text, name, from_word(least), from_word(most)));
}

Modulus<u128> parse_modulus(std::string_view text, const std::string& name) {
  return detail::modulus_of(low_bits(parse_between(text, name, 1, mpz_class(1) << 128)));
}

std::vector<u128> parse_moduli(std::string_view text, const std::string& name) {
  std::vector<u128> moduli;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.size(), text.find(',', start));
    moduli.push_back(parse_bounded(text.substr(start, end - start), name, 1, ~u128{0}));
    start = end + 1;
  }
  return moduli;
}

std::vector<std::string> decimals(const std::vector<u128>& numbers) {
  std::vector<std::string> texts(numbers.size());
  std::ranges::transform(numbers, texts.begin(), [](u128 x) { return to_string(x); });
  return texts;
}

void exit_if_numbers_outgrow_memory() {
  static constexpr auto reallocate = [](void* memory, std::size_t /*old_bytes*/, std::size_t bytes) {
    if (void* moved = std::realloc(memory, bytes)) return moved;
    warn("out of memory: use smaller numbers, or free some memory");
    std::_Exit(2);
  };
  mp_set_memory_functions([](std::size_t bytes) { return reallocate(nullptr, 0, bytes); }, reallocate,
                          nullptr);
}

mpz_class from_word(u128 x) {
  return (mpz_class(static_cast<std::uint64_t>(x >> 64)) << 64) + static_cast<std::uint64_t>(x);
}

mpz_class to_mpz(const Modulus<u128>& modulus) { return from_word(modulus.max()) + 1; }

u128 low_bits(const mpz_class& x) {
  static_assert(GMP_NUMB_BITS == 64);
  return (u128{mpz_getlimbn(x.get_mpz_t(), 1)} << 64) | mpz_getlimbn(x.get_mpz_t(), 0);
}

std::optional<i128> to_i128(const mpz_class& x) {
  static const mpz_class limit = mpz_class(1) << 127;
  if (x < -limit || x >= limit) return std::nullopt;
  return static_cast<i128>(x < 0 ? -low_bits(x) : low_bits(x));
}

u128 reduce(const mpz_class& x, const Modulus<u128>& modulus) {
  const u128 rest = low_bits(x % to_mpz(modulus));
  return x < 0 ? modulus.neg(rest) : rest;
}

}  // namespace moduli::cli
