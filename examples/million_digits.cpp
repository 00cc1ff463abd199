// Computes 3^2095903, which has a million digits, and checks it modulo a prime.
#include <iostream>
#include <moduli/moduli.hpp>

int main() {
  constexpr unsigned exponent = 2'095'903;
  const std::vector<std::uint64_t> three = {3};
  std::vector<std::uint64_t> power = {1};
  for (int bit = 31; bit >= 0; --bit) {
    power = moduli::square(power);
    if ((exponent >> bit & 1) != 0) power = moduli::multiply(power, three);
    while (power.back() == 0) power.pop_back();
  }

  constexpr moduli::Modulus<std::uint64_t> p{0xFFFF'FFFF'0000'0001};
  std::uint64_t remainder = 0;
  for (auto limb = power.rbegin(); limb != power.rend(); ++limb)
    remainder = p.mul_add(remainder, moduli::u128{1} << 64, *limb);
  std::cout << "3^" << exponent << " has " << power.size() << " limbs.\n";
  return remainder == p.pow(3, exponent) ? 0 : 1;
}
