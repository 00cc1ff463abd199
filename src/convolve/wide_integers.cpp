#include <gmp.h>

#include "moduli/convolve.hpp"

namespace moduli {

std::string WideIntegers::decimal(std::size_t index) const {
  std::vector<std::uint64_t> limbs((*this)[index].begin(), (*this)[index].end());
  const bool negative = limbs.back() >> 63 != 0;
  if (negative) mpn_neg(limbs.data(), limbs.data(), std::ssize(limbs));
  mpz_t value;
  mpz_roinit_n(value, limbs.data(), negative ? -std::ssize(limbs) : std::ssize(limbs));
  std::string text(mpz_sizeinbase(value, 10) + 2, '\0');
  mpz_get_str(text.data(), 10, value);
  text.resize(text.find('\0'));
  return text;
}

}  // namespace moduli
