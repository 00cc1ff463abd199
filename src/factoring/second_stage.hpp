// P-1's second stage. With x from the first, x^(c^2) - x^(j^2) holds each factor where the order of x is c -
// j or c + j. So one product covers a prime, and often two. The centres c are the multiples of a wheel, and
// the powers for the offsets j, which are coprime to it, are kept as operands.
#pragma once

#include <gmpxx.h>

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "mersenne/engine.hpp"

namespace moduli::detail {

struct Pairing {
  std::uint32_t wheel;
  /// In increasing order: all that are coprime to the wheel, up to at least half of it.
  std::vector<std::uint32_t> offsets;

  [[nodiscard]] MersenneEngine::Room room() const;
};

/// The quickest for the primes in (from, to] whose room is within the bytes, if any is.
std::optional<Pairing> best_pairing(const MersenneEngine& engine, std::uint64_t from, std::uint64_t to,
                                    std::uint64_t bytes);

/// The least room that any pairing needs.
MersenneEngine::Room least_second_stage_room();

/// Multiplies the engine's residue by terms that cover the primes in (from, to]. The engine has the pairing's
/// room, and Steps::scaled. Between runs it calls `reached` with the bound up to which the residue covers
/// them.
void run_second_stage(MersenneEngine& engine, const Pairing& pairing, const mpz_class& x, std::uint64_t from,
                      std::uint64_t to, const std::function<void(std::uint64_t covered)>& reached);

}  // namespace moduli::detail
