// A proof's residues on disk, in one file whose space is taken at the start.
#pragma once

#include <gmpxx.h>

#include <cstdint>
#include <optional>

#include "platform/files.hpp"

namespace moduli::gimps {

/// Each place has a checksum, which covers its number too. One that was never written, or only in part, is
/// empty.
class ResidueStore {
 public:
  static std::uint64_t bytes(std::uint32_t exponent, std::uint64_t places);

  /// Keeps what an earlier run has stored there.
  ResidueStore(const std::filesystem::path& path, std::uint32_t exponent, std::uint64_t places);

  void put(std::uint64_t place, const mpz_class& residue) const;
  void erase(std::uint64_t place) const;
  [[nodiscard]] std::optional<mpz_class> find(std::uint64_t place) const;
  /// Of a place that is known to be filled.
  [[nodiscard]] mpz_class at(std::uint64_t place) const;

 private:
  detail::File file_;
  std::uint32_t exponent_;
};

}  // namespace moduli::gimps
