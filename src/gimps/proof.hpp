// Proofs of PRP tests in GIMPS's format: making them, checking them, and the squarings of Cert work.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

#include "moduli/mersenne.hpp"

namespace moduli::gimps {

inline constexpr int proof_version = 2;
inline constexpr int proof_hash_bits = 64;
inline constexpr int max_proof_power = 12;

/// The power that GIMPS's programs pick, and at least 1.
int default_proof_power(std::uint32_t exponent);

/// The disk space that a proof's residues take while the test runs, with the proof itself.
std::uint64_t proof_disk_bytes(std::uint32_t exponent, int power);

/// Thrown before the test starts.
class NoRoomForProof : public std::invalid_argument {
 public:
  using std::invalid_argument::invalid_argument;
};

struct Proof {
  std::filesystem::path file;
  int power;
  std::string md5;  ///< Of the file, in lower case.
};

struct ProvenTest {
  mersenne::TestResult result;
  /// Empty where no squarings were needed: for 2 and for a composite exponent.
  std::optional<Proof> proof;
};

/// A whole PRP test, and its proof `<p>-<power>.proof` in `folder`, which is checked before it gets that
/// name. The options must have checkpoints: the residues lie among them, and are discarded with them.
ProvenTest prp_with_proof(std::uint64_t exponent, int power, const std::filesystem::path& folder,
                          const mersenne::TestOptions& options);

/// The file that holds a test's residues for a proof of that power, once the test has begun.
std::filesystem::path proof_residues(const mersenne::Checkpoints& checkpoints, std::uint32_t exponent,
                                     int power);

struct Verdict {
  std::uint32_t exponent;
  int power;
  std::vector<std::string> known_factors;
  /// Why the proof is false. Empty if it holds.
  std::optional<std::string> flaw;
  /// What the proof claims.
  mersenne::TestResult result;
};

/// A malformed file is std::invalid_argument.
Verdict verify_proof(const std::filesystem::path& file, const mersenne::TestOptions& options);

struct Certificate {
  std::string sha3_hash;  ///< As results.json.txt has it.
  std::uint32_t words;
  std::uint32_t errors;
};

/// Squares the bare residue in `start` so many times. A missing or malformed file is std::invalid_argument.
Certificate certify(std::uint64_t exponent, const std::filesystem::path& start, std::uint64_t squarings,
                    const mersenne::TestOptions& options);

}  // namespace moduli::gimps
