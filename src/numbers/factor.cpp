#include <cstdint>
#include <map>
#include <stdexcept>

#include "moduli/core.hpp"
#include "moduli/number_theory.hpp"
#include "numbers/ecm.hpp"

namespace moduli {
namespace {

constexpr std::uint32_t trial_limit = 1U << 10;
// Enough steps of rho for factors of about 26 bits. Above that, the curves are quicker.
constexpr std::uint64_t rho_steps_before_ecm = 1U << 12;
// A gcd costs about as much as this many steps.
constexpr std::uint64_t steps_per_gcd = 128;

// Some divisor of n, by Pollard's rho on x^2 + increment, with Brent's search for the cycle.
template <Word T>
T rho(T n, unsigned increment, std::uint64_t longest_cycle) {
  const Modulus modulus(n);
  const Residue<T> c = modulus.residue(increment);
  Residue<T> x = c;
  for (std::uint64_t cycle = steps_per_gcd; cycle <= longest_cycle; cycle *= 2) {
    const Residue<T> anchor = x;
    for (std::uint64_t done = 0; done < cycle; done += steps_per_gcd) {
      Residue<T> replay = x;
      Residue<T> product = modulus.residue(1);
      for (std::uint64_t step = 0; step < steps_per_gcd; ++step) {
        x = x * x + c;
        product *= x - anchor;
      }
      if (detail::gcd(product.value(), n) == 1) continue;
      // The product may hold every factor, so look for the step that brought the first.
      for (;;) {
        replay = replay * replay + c;
        if (const T divisor = detail::gcd((replay - anchor).value(), n); divisor != 1) return divisor;
      }
    }
  }
  return 1;
}

// n is composite, with no factor below trial_limit.
u128 proper_divisor(u128 n) {
  if (const u128 root = detail::square_root(n); root * root == n) return root;
  const auto low = static_cast<std::uint64_t>(n);
  for (unsigned increment = 1;; ++increment) {
    const u128 divisor =
        n == low ? rho(low, increment, std::uint64_t{1} << 32) : rho(n, increment, rho_steps_before_ecm);
    if (divisor == 1) return detail::divisor_by_ecm(n);
    if (divisor != n) return divisor;
  }
}

void split(u128 n, std::map<u128, int>& powers) {
  if (is_prime(n)) {
    ++powers[n];
  } else if (n != 1) {
    const u128 divisor = proper_divisor(n);
    split(divisor, powers);
    split(n / divisor, powers);
  }
}

}  // namespace

std::vector<PrimePower> factor(Natural<u128> number) {
  u128 n = number;
  if (n == 0) throw std::invalid_argument("0 has no factorisation: use 1 or more");
  std::map<u128, int> powers;
  for (std::uint32_t d = 2; d < trial_limit && u128{d} * d <= n; d += 1 + d % 2) {
    for (; n % d == 0; n /= d) ++powers[d];
  }
  split(n, powers);
  std::vector<PrimePower> factors;
  factors.reserve(powers.size());
  for (const auto& [prime, power] : powers) factors.push_back({prime, power});
  return factors;
}

}  // namespace moduli
