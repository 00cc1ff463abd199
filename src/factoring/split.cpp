#include "factoring/split.hpp"

#include <algorithm>

#include "mersenne/residue.hpp"
#include "moduli/core/prime.hpp"
#include "moduli/number_theory.hpp"
#include "platform/threads.hpp"

namespace moduli::detail {
namespace {

// Two primes where 3 has the same order differ in another base's, most likely the next one's.
constexpr unsigned last_base = 40;

void raise(mpz_class& x, std::uint64_t power, const mpz_class& modulus) {
  mpz_powm_ui(x.get_mpz_t(), x.get_mpz_t(), power, modulus.get_mpz_t());
}

// P-1 again, one prime at a time. Returns a proper divisor, or 1.
mpz_class proper_divisor(const mpz_class& n, mpz_class base, std::uint64_t bound) {
  mpz_class x = base;
  mpz_class divisor = gcd(x - 1, n);
  if (divisor != 1) return divisor == n ? 1 : divisor;
  for (std::uint64_t prime = 2; prime <= bound; ++prime) {
    if (!is_prime(prime)) continue;
    poll();
    for (u128 power = prime; power <= bound; power *= prime) {
      raise(x, prime, n);
      divisor = gcd(x - 1, n);
      if (divisor == 1) continue;
      if (divisor != n) return divisor;
      // Every order ends with this power, so they differ, if at all, in smaller primes.
      raise(base, static_cast<std::uint64_t>(power), n);
      return proper_divisor(n, base, bound);
    }
  }
  return 1;
}

void split(const mpz_class& n, std::uint32_t p, std::uint64_t bound, Split& found) {
  if (limbs_of(n).size() <= 2) {
    for (const PrimePower& part : factor(to_wide(n))) found.primes.push_back(from_wide(part.prime));
    return;
  }
  constexpr int baillie_psw_only = 24;
  if (mpz_probab_prime_p(n.get_mpz_t(), baillie_psw_only) != 0) return found.primes.push_back(n);
  for (unsigned base = 3; base <= last_base; ++base) {
    mpz_class start = base;
    raise(start, 2 * std::uint64_t{p}, n);
    const mpz_class divisor = proper_divisor(n, start, bound);
    if (divisor == 1) continue;
    split(divisor, p, bound, found);
    return split(n / divisor, p, bound, found);
  }
  found.rest *= n;
}

}  // namespace

Split split_divisor(const mpz_class& divisor, std::uint32_t p, std::uint64_t bound) {
  Split found;
  split(divisor, p, bound, found);
  std::sort(found.primes.begin(), found.primes.end());
  return found;
}

}  // namespace moduli::detail
