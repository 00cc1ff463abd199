// Pietrzak's check. A claim that A^(2^n) = B and its middle m make a claim of half the span:
// (A^h m)^(2^(n/2)) = m^h B. The last claim is checked by squaring.
#include "gimps/verifier.hpp"

#include <fcntl.h>

#include <algorithm>

#include "gimps/proof_file.hpp"
#include "moduli/core/prime.hpp"
#include "primality/results.hpp"

namespace moduli::gimps {
namespace {

using detail::MersenneEngine;

detail::File open_input(const std::filesystem::path& path) {
  try {
    detail::File file(path, O_RDONLY);
    static_cast<void>(file.size());  // Refuses a folder.
    return file;
  } catch (const std::system_error& error) {
    throw std::invalid_argument(error.what());
  }
}

std::optional<std::string> find_flaw(MersenneEngine& engine, const detail::File& file,
                                     const ProofLayout& layout, const mersenne::TestOptions& options,
                                     std::uint32_t& errors) {
  const ProofHeader& header = layout.header;
  const std::uint32_t p = header.exponent;
  Challenges challenges(p);
  mpz_class start = 3;
  mpz_class end;
  if (options.stage) options.stage("proof check");
  for (int i = 0; i <= header.power; ++i) {
    const mpz_class residue = read_residue(file, layout.first_residue + i * residue_bytes(p), p);
    // A middle of 0 would prove anything.
    if (!is_proper(residue, p)) return "its residue " + std::to_string(i + 1) + " is 0, or is not reduced";
    const std::uint64_t challenge = challenges.next(residue);
    if (i == 0) {
      end = residue;
      continue;
    }
    if (options.progress) options.progress(2 * i - 2, 2 * header.power);
    if (header.span(i - 1) % 2 != 0) end = fold(engine, end, 1, end);
    end = fold(engine, residue, challenge, end);
    if (options.progress) options.progress(2 * i - 1, 2 * header.power);
    start = fold(engine, start, challenge, residue);
  }
  if (start == 0) return "its middles multiply to 0";
  const detail::ChainEnd reached =
      square_from(engine, std::move(start), header.span(header.power), "proof check", options);
  errors = reached.errors;
  if (reached.residue != end) return "its middles do not lead to its last residue";
  return std::nullopt;
}

}  // namespace

mpz_class fold(MersenneEngine& engine, const mpz_class& a, std::uint64_t power, const mpz_class& b) {
  raise(engine, a, power, 0);
  engine.keep(0);
  set(engine, b);
  engine.multiply(0);
  return get(engine);
}

detail::ChainEnd square_from(MersenneEngine& engine, mpz_class start, std::uint64_t count,
                             std::string_view stage, const mersenne::TestOptions& options) {
  const Bytes hash = Digest(EVP_sha3_256()).add(encode(start, engine.exponent())).finish();
  const std::string work = "squarings-" + std::to_string(count) + "-" + hexadecimal(std::span(hash).first(8));
  detail::Supervisor supervisor =
      detail::supervise(detail::job_name(engine.exponent(), work), stage, options);
  return checked_squarings(engine, supervisor, std::move(start), count);
}

Verdict verify_proof(const std::filesystem::path& file, const mersenne::TestOptions& options) {
  const detail::Stopwatch watch;
  const detail::File input = open_input(file);
  const ProofLayout layout = read_layout(input);
  const ProofHeader& header = layout.header;
  const mpz_class known_divisor = detail::known_divisor(header.known_factors, header.exponent);
  Verdict verdict{header.exponent, header.power, header.known_factors, std::nullopt,
                  detail::first_look(header.exponent, mersenne::Method::prp, options)};
  const auto engine = detail::engine_for(header.exponent, {options.device, options.engine},
                                         header.span(header.power), detail::gerbicz_room);
  verdict.flaw = find_flaw(*engine, input, layout, options, verdict.result.errors);
  mpz_class last = read_residue(input, layout.first_residue, header.exponent);
  if (is_proper(last, header.exponent)) judge_prp(verdict.result, *engine, std::move(last), known_divisor);
  verdict.result.seconds = watch.seconds();
  return verdict;
}

Certificate certify(std::uint64_t exponent, const std::filesystem::path& start, std::uint64_t squarings,
                    const mersenne::TestOptions& options) {
  const std::uint32_t p = detail::checked_exponent(exponent);
  if (!is_prime(p) || squarings > p) {
    throw std::invalid_argument("a certificate needs a prime exponent, and at most that many squarings");
  }
  const detail::File input = open_input(start);
  if (input.size() != residue_bytes(p)) {
    throw std::invalid_argument(start.string() + " has " + std::to_string(input.size()) +
                                " bytes, and should have " + std::to_string(residue_bytes(p)));
  }
  mpz_class first = read_residue(input, 0, p);
  if (!is_proper(first, p))
    throw std::invalid_argument(start.string() + " holds 0, or a residue that is not reduced");
  const auto engine =
      detail::engine_for(p, {options.device, options.engine}, squarings, detail::gerbicz_room);
  const detail::ChainEnd end = square_from(*engine, std::move(first), squarings, "Cert", options);
  Bytes hash = Digest(EVP_sha3_256()).add(encode(end.residue, p)).finish();
  std::ranges::reverse(hash);
  return {hexadecimal(hash), engine->words(), end.errors};
}

}  // namespace moduli::gimps
