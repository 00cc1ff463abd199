// A proof's bytes, and the challenges that they determine. The format is in docs/mersenne.md.
#pragma once

#include <gmpxx.h>

#include <cstdint>
#include <string>
#include <vector>

#include "gimps/digest.hpp"
#include "platform/files.hpp"

namespace moduli::gimps {

inline std::size_t residue_bytes(std::uint32_t exponent) { return (std::size_t{exponent} + 7) / 8; }

Bytes encode(const mpz_class& residue, std::uint32_t exponent);

/// From a file that is long enough.
mpz_class read_residue(const detail::File& file, std::uint64_t offset, std::uint32_t exponent);

/// Whether it is from 1 to 2^p - 2.
bool is_proper(const mpz_class& residue, std::uint32_t exponent);

struct ProofHeader {
  std::uint32_t exponent;
  int power;
  std::vector<std::string> known_factors;

  [[nodiscard]] std::string text() const;
  /// The steps that the claim of that level spans: p at level 0, and then half as many, rounded up.
  [[nodiscard]] std::uint64_t span(int level) const { return ((std::uint64_t{exponent} - 1) >> level) + 1; }
};

struct ProofLayout {
  ProofHeader header;
  std::uint64_t first_residue;  ///< Its offset.
};

/// Throws std::invalid_argument, with the cause, unless the header and the length are right.
ProofLayout read_layout(const detail::File& file);

/// The chain of hashes. It takes the last residue, and then each middle.
class Challenges {
 public:
  explicit Challenges(std::uint32_t exponent) : exponent_(exponent) {}
  std::uint64_t next(const mpz_class& residue);

 private:
  std::uint32_t exponent_;
  Bytes hash_;
};

}  // namespace moduli::gimps
