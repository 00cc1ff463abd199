// What the prover shares with the verifier.
#pragma once

#include "gimps/proof.hpp"
#include "mersenne/residue.hpp"
#include "primality/checked.hpp"

namespace moduli::gimps {

/// a^power b. The engine has gerbicz_room.
mpz_class fold(detail::MersenneEngine& engine, const mpz_class& a, std::uint64_t power, const mpz_class& b);

/// Checked squarings from any start, as a job that is named after it.
detail::ChainEnd square_from(detail::MersenneEngine& engine, mpz_class start, std::uint64_t count,
                             std::string_view stage, const mersenne::TestOptions& options);

}  // namespace moduli::gimps
