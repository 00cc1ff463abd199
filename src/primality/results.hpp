// What the tests share: their start, and the parts of their results.
#pragma once

#include <gmpxx.h>

#include "moduli/mersenne.hpp"
#include "primality/checked.hpp"

namespace moduli::detail {

/// Checks the arguments. The status is `partial`, unless the exponent is 2 or composite and so gives the
/// answer.
mersenne::TestResult first_look(std::uint64_t exponent, mersenne::Method method,
                                const mersenne::TestOptions& options);

/// Announces the stage, and watches over the job of that name.
Supervisor supervise(const std::string& job, std::string_view stage, const mersenne::TestOptions& options);

void record(mersenne::TestResult& result, const MersenneEngine& engine, std::uint64_t iterations,
            const mpz_class& residue);

/// So many steps x^2 + addend from the start, with no checks and no files.
void run_unchecked(mersenne::TestResult& result, std::uint64_t start, std::int32_t addend,
                   std::uint64_t count, std::string_view stage, const mersenne::TestOptions& options);

/// prp, which passes some of its residues on.
mersenne::TestResult prp(std::uint64_t exponent, const mersenne::TestOptions& options,
                         const Milestones& milestones);

/// The product of a cofactor test's known factors, which must leave something to test.
mpz_class known_divisor(const std::vector<std::string>& factors, std::uint32_t exponent);

/// Fills in a whole PRP test's residue and status, from 3^(2^p). The engine has gerbicz_room.
void judge_prp(mersenne::TestResult& result, MersenneEngine& engine, mpz_class last,
               const mpz_class& divisor);

}  // namespace moduli::detail
