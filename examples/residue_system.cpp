// Multiplies 60-bit numbers exactly through their residues modulo four 31-bit primes, on a GPU if there is
// one.
#include <iostream>
#include <moduli/moduli.hpp>
#include <random>

int main() {
  constexpr std::size_t count = 100'000;
  std::mt19937_64 random(1);
  std::vector<std::uint64_t> a(count);
  std::vector<std::uint64_t> b(count);
  for (std::size_t i = 0; i < count; ++i) {
    a[i] = random() >> 4;
    b[i] = random() >> 4;
  }

  const std::vector<moduli::u128> found = moduli::ntt_primes(31, 1, 4);
  const std::vector<std::uint32_t> primes(found.begin(), found.end());
  const moduli::Device device = moduli::gpus().empty() ? moduli::Device::cpu() : moduli::Device::cuda();

  // A column of primes broadcasts against the rows of numbers.
  std::vector<std::uint32_t> residues(primes.size() * count);
  moduli::mulmod(a, b, moduli::shaped(residues, {primes.size(), count}),
                 moduli::shaped(primes, {primes.size(), 1}), device);
  std::vector<moduli::u128> products(count);
  moduli::crt(residues, {primes.begin(), primes.end()}, products, device);

  std::cout << a[0] << " * " << b[0] << " = " << moduli::to_string(products[0]) << '\n';
  for (std::size_t i = 0; i < count; ++i) {
    if (products[i] != moduli::u128{a[i]} * b[i]) return 1;
  }
}
