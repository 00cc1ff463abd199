#include <algorithm>

#include "primality/results.hpp"

namespace moduli {
namespace detail {

using mersenne::Status;
using mersenne::TestResult;

mpz_class known_divisor(const std::vector<std::string>& factors, std::uint32_t exponent) {
  mpz_class divisor = product_of_factors(factors, exponent);
  if (mpz_sizeinbase(divisor.get_mpz_t(), 2) == exponent) {
    throw std::invalid_argument("the known factors make up all of 2^" + std::to_string(exponent) +
                                " - 1: leave out the one to test");
  }
  return divisor;
}

void judge_prp(TestResult& result, MersenneEngine& engine, mpz_class last, const mpz_class& divisor) {
  const mpz_class number = mersenne_number(result.exponent);
  // Divides by 9. The number is 1 modulo 3.
  for (int i = 0; i < 2; ++i) {
    mpz_addmul_ui(last.get_mpz_t(), number.get_mpz_t(), mpz_cdiv_ui(last.get_mpz_t(), 3));
    mpz_divexact_ui(last.get_mpz_t(), last.get_mpz_t(), 3);
  }
  record(result, engine, result.exponent, last);
  // A prime cofactor has 3^(number - 1) = 3^(divisor - 1) modulo itself.
  raise(engine, 3, divisor - 1, 0);
  last -= get(engine);
  last *= divisor;
  result.status =
      mpz_divisible_p(last.get_mpz_t(), number.get_mpz_t()) != 0 ? Status::probable_prime : Status::composite;
}

TestResult prp(std::uint64_t exponent, const mersenne::TestOptions& options, const Milestones& milestones) {
  constexpr std::string_view stage = "PRP";
  const Stopwatch watch;
  TestResult result = first_look(exponent, mersenne::Method::prp, options);
  const mpz_class divisor = known_divisor(options.known_factors, result.exponent);
  if (options.iterations && (*options.iterations < exponent || result.exponent_factor)) {
    run_unchecked(result, 3, 0, std::min(*options.iterations, exponent), stage, options);
  } else if (result.status == Status::partial) {
    Supervisor supervisor = supervise(job_name(exponent, "prp"), stage, options);
    const auto engine = engine_for(result.exponent, {options.device, options.engine}, exponent, gerbicz_room);
    ChainEnd end = checked_squarings(*engine, supervisor, 3, exponent, milestones);
    result.errors = end.errors;
    judge_prp(result, *engine, std::move(end.residue), divisor);
  }
  result.seconds = watch.seconds();
  return result;
}

}  // namespace detail

mersenne::TestResult mersenne::prp(Natural<std::uint64_t> exponent, const TestOptions& options) {
  return detail::prp(exponent, options, {});
}

}  // namespace moduli
