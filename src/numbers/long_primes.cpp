#include <gmp.h>

#include "moduli/core.hpp"
#include "moduli/number_theory.hpp"

namespace moduli {

bool is_probable_prime(std::span<const std::uint64_t> limbs) {
  mpz_t n;
  const mp_limb_t none = 0;
  mpz_roinit_n(n, limbs.empty() ? &none : limbs.data(), static_cast<mp_size_t>(limbs.size()));
  if (mpz_size(n) <= 2) return is_prime(detail::joined({mpz_getlimbn(n, 1), mpz_getlimbn(n, 0)}));
  if (mpz_sizeinbase(n, 2) > max_prime_bits) {
    throw std::invalid_argument("the number is too large to test: use one below 2^" +
                                std::to_string(max_prime_bits));
  }
  // GMP runs Baillie-PSW in place of its first 24 rounds.
  constexpr int baillie_psw_only = 24;
  return mpz_probab_prime_p(n, baillie_psw_only) != 0;
}

}  // namespace moduli
