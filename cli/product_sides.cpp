#include "cli/product_sides.hpp"

namespace moduli::cli {

std::vector<Side> product_sides(const ProductJob& job) {
  using std::uint64_t;
  const uint64_t m = job.modulus;
  const Modulus modulus(m);
  return {
      product_side(
          "residue", job, [modulus](uint64_t x) { return modulus.residue(x); }, std::multiplies<>(),
          [](const Residue<uint64_t>& x) { return x.value(); }),
      word_side("m.mul", job, [modulus](uint64_t a, uint64_t b) { return modulus.mul(a, b); }),
      word_side("mulmod", job, [m](uint64_t a, uint64_t b) { return mulmod(a, b, m); }),
      word_side("%", job, [m](uint64_t a, uint64_t b) { return static_cast<uint64_t>(u128{a} * b % m); })};
}

}  // namespace moduli::cli
