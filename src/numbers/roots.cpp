#include <algorithm>
#include <map>
#include <stdexcept>

#include "moduli/core.hpp"
#include "moduli/number_theory.hpp"
#include "platform/threads.hpp"

namespace moduli {
namespace {

constexpr u128 largest = ~u128{0};

// Up to `count` primes that are 1 mod step, from `high` down to `low`, which is at least 2.
std::vector<u128> primes_downward(u128 high, u128 low, u128 step, std::size_t count) {
  std::vector<u128> primes;
  for (u128 p = high - (high - 1) % step; p >= low && primes.size() < count; p -= step) {
    detail::poll();
    if (is_prime(p)) primes.push_back(p);
  }
  return primes;
}

// "use the prime q", for one that is 1 mod n and near p: below it if possible, so that it fits p's word.
std::string offer_prime(u128 n, u128 p) {
  const std::vector<u128> below = primes_downward(std::max<u128>(p, 2), 2, n, 1);
  if (!below.empty()) return "use a prime such as " + to_string(below.front());
  for (u128 q = 1; q <= largest - n;) {
    if (is_prime(q += n)) return "use a prime such as " + to_string(q);
  }
  return "use another order, since no prime below 2^128 has this one";
}

// Calls come in runs with one modulus, whose factors may take a third of a second.
std::vector<PrimePower> factors_of(u128 n) {
  constexpr std::size_t most_remembered = 64;
  thread_local std::map<u128, std::vector<PrimePower>> remembered;
  if (const auto found = remembered.find(n); found != remembered.end()) return found->second;
  if (remembered.size() == most_remembered) remembered.clear();
  return remembered.emplace(n, factor(n)).first->second;
}

void require_prime(u128 p, u128 order) {
  if (is_prime(p)) return;
  throw std::invalid_argument("the modulus " + to_string(p) + " is not prime: " + offer_prime(order, p));
}

}  // namespace

u128 order(AnyInteger a, AnyModulus m) {
  const Modulus<u128> modulus = m.in_words<u128>();
  const u128 x = a.modulo(modulus);
  if (!modulus.inverse(x)) {
    throw std::domain_error(to_string(x) + " has no order modulo " + detail::modulus_text(modulus.max()) +
                            ": use a number that shares no factor with the modulus");
  }
  // The order divides Euler's function of m.
  u128 result = modulus.value() == 0 ? largest / 2 + 1 : modulus.value();
  std::vector<PrimePower> primes = factors_of(result);
  if (modulus.value() != 0) {
    for (const PrimePower& q : std::vector(primes)) {
      result -= result / q.prime;
      std::ranges::copy(factors_of(q.prime - 1), std::back_inserter(primes));
    }
  }
  for (const PrimePower& q : primes) {
    while (result % q.prime == 0 && modulus.pow(x, result / q.prime) == 1) result /= q.prime;
  }
  return result;
}

u128 primitive_root(Natural<u128> prime) {
  const u128 p = prime;
  require_prime(p, 1);
  const Modulus modulus(p);
  const std::vector<PrimePower> factors = factors_of(p - 1);
  for (u128 g = 1;; ++g) {
    const auto in_subgroup = [&](PrimePower q) { return modulus.pow(g, (p - 1) / q.prime) == 1; };
    if (std::none_of(factors.begin(), factors.end(), in_subgroup)) return g;
  }
}

u128 root_of_unity(Natural<u128> length, Natural<u128> prime) {
  const u128 n = length;
  const u128 p = prime;
  if (n == 0) throw std::invalid_argument("a root of unity cannot have order 0: use 1 or more");
  require_prime(p, n);
  if ((p - 1) % n != 0) {
    throw std::invalid_argument("there is no root of unity of order " + to_string(n) + " modulo " +
                                to_string(p) + ": " + offer_prime(n, p) + ", or an order that divides " +
                                to_string(p - 1) + ", whose largest power of two is " +
                                to_string(u128{1} << detail::trailing_zeros(p - 1)));
  }
  return Modulus(p).pow(primitive_root(p), (p - 1) / n);
}

std::vector<u128> ntt_primes(Natural<std::size_t> bits, Natural<u128> n, Natural<std::size_t> count) {
  if (bits < 2 || bits > 128) {
    throw std::invalid_argument("cannot find primes of " + std::to_string(bits) + " bits: use 2 to 128");
  }
  if (n == 0 || n > largest / 2) {
    throw std::invalid_argument("cannot find primes for length " + to_string(n) + ": use 1 to 2^127-1");
  }
  if (count > max_ntt_primes) {
    throw std::invalid_argument("cannot list " + std::to_string(count) + " primes: ask for at most " +
                                std::to_string(max_ntt_primes));
  }
  const u128 high = largest >> (128 - bits);
  std::vector<u128> primes = primes_downward(high, high / 2 + 1, 2 * n, count);
  if (primes.size() < count) {
    throw std::invalid_argument("the number of " + std::to_string(bits) + "-bit primes that are 1 mod " +
                                to_string(2 * n) + " is " + std::to_string(primes.size()) + ", not " +
                                std::to_string(count) + ": use " + (bits < 128 ? "more bits, " : "") +
                                "a shorter length or a lower count");
  }
  return primes;
}

}  // namespace moduli
