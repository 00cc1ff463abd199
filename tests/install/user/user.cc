#include <iostream>
#include <moduli/moduli.hpp>

int main() {
  const std::vector<std::uint64_t> limbs = {~0ULL, (1ULL << 63) - 1};
  if (moduli::is_probable_prime(limbs)) std::cout << to_string(moduli::mersenne::lucas_lehmer(11213).status);
}
