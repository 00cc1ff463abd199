#include "cli/product_sides.hpp"

namespace moduli::cli {
namespace {

using std::uint64_t;

struct Residues {
  Modulus<uint64_t> modulus;

  [[nodiscard]] Residue<uint64_t> enter(uint64_t x) const { return modulus.residue(x); }
  static Residue<uint64_t> multiply(const Residue<uint64_t>& a, const Residue<uint64_t>& b) { return a * b; }
  static uint64_t leave(const Residue<uint64_t>& x) { return x.value(); }
};

}  // namespace

std::vector<Side> product_sides(const ProductJob& job) {
  const uint64_t m = job.modulus;
  const Modulus modulus(m);
  return {
      product_side("residue", job, Residues{modulus}),
      word_side("m.mul", job, [modulus](uint64_t a, uint64_t b) { return modulus.mul(a, b); }),
      word_side("mulmod", job, [m](uint64_t a, uint64_t b) { return mulmod(a, b, m); }),
      word_side("%", job, [m](uint64_t a, uint64_t b) { return static_cast<uint64_t>(u128{a} * b % m); })};
}

}  // namespace moduli::cli
