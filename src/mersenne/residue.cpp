#include "mersenne/residue.hpp"

#include <algorithm>
#include <stdexcept>

#include "mersenne/limbs.hpp"
#include "platform/quote.hpp"

namespace moduli::detail {

mpz_class mersenne_number(std::uint32_t exponent) { return (mpz_class(1) << exponent) - 1; }

std::span<const std::uint64_t> limbs_of(const mpz_class& x) {
  return {mpz_limbs_read(x.get_mpz_t()), mpz_size(x.get_mpz_t())};
}

mpz_class from_limbs(std::span<const std::uint64_t> limbs) {
  mpz_class x;
  mpz_import(x.get_mpz_t(), limbs.size(), -1, sizeof(std::uint64_t), 0, 0, limbs.data());
  return x;
}

mpz_class from_wide(u128 x) {
  return from_limbs(std::array{static_cast<std::uint64_t>(x), static_cast<std::uint64_t>(x >> 64)});
}

u128 to_wide(const mpz_class& x) { return u128{bits_at(limbs_of(x), 64)} << 64 | bits_at(limbs_of(x), 0); }

std::uint64_t checksum(std::span<const std::uint64_t> limbs) {
  return mpn_mod_1(limbs.data(), std::ssize(limbs), checksum_prime);
}

mpz_class rotated(const mpz_class& x, std::uint32_t bits, std::uint32_t exponent) {
  mpz_class result;
  mpz_tdiv_r_2exp(result.get_mpz_t(), x.get_mpz_t(), exponent - bits);
  result <<= bits;
  result |= x >> (exponent - bits);
  return result;
}

mpz_class product_of_factors(const std::vector<std::string>& factors, std::uint32_t exponent) {
  mpz_class product = 1;
  for (const std::string& text : factors) {
    mpz_class factor;
    if (text.find_first_not_of("0123456789") != std::string::npos || factor.set_str(text, 10) != 0 ||
        factor < 2) {
      throw std::invalid_argument("the known factor " + quote(text) + " is not a decimal number above 1");
    }
    product *= factor;
    mpz_class power;
    mpz_powm_ui(power.get_mpz_t(), mpz_class(2).get_mpz_t(), exponent, product.get_mpz_t());
    if (power != 1) {
      throw std::invalid_argument("the known factor " + text + " is listed twice, or does not divide 2^" +
                                  std::to_string(exponent) + " - 1");
    }
  }
  return product;
}

mpz_class get(const MersenneEngine& engine) {
  const std::size_t count = limb_count(engine.exponent());
  mpz_class x;
  const std::span<std::uint64_t> limbs(mpz_limbs_write(x.get_mpz_t(), static_cast<mp_size_t>(count)), count);
  std::ranges::fill(limbs, 0);
  engine.get(limbs);
  mpz_limbs_finish(x.get_mpz_t(), static_cast<mp_size_t>(count));
  return x;
}

void raise(MersenneEngine& engine, const mpz_class& x, const mpz_class& power, int operand) {
  if (power == 0) return set(engine, 1);
  set(engine, x);
  engine.keep(operand);
  set(engine, x);
  std::vector<Step> steps;
  for (std::size_t bit = mpz_sizeinbase(power.get_mpz_t(), 2) - 1; bit-- != 0;) {
    steps.emplace_back();
    if (mpz_tstbit(power.get_mpz_t(), bit) != 0) steps.push_back({.by = operand});
  }
  engine.run_each(steps.size(), [&steps](std::uint64_t i) { return steps[i]; });
}

}  // namespace moduli::detail
