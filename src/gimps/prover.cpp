// Keeps a PRP test's residues at every sum of the spans, and folds them into the middles of its proof.
#include <fcntl.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>

#include "gimps/proof_file.hpp"
#include "gimps/residue_store.hpp"
#include "gimps/verifier.hpp"
#include "platform/memory.hpp"
#include "primality/results.hpp"

namespace moduli::gimps {
namespace {

namespace fs = std::filesystem;
using std::uint64_t;

// The store has a place for each residue, then one for each middle, and then one for each level of a fold.
// Residue number b lies at the sum of the spans of b's bits, the highest bit being level 1's. Number 0 is the
// last.
uint64_t place_count(int power) { return (uint64_t{1} << power) + uint64_t{2} * power; }

class Prover {
 public:
  Prover(ProofHeader header, const fs::path& store, const mersenne::TestOptions& options)
      : header_(std::move(header)),
        store_(store, header_.exponent, place_count(header_.power)),
        options_(options) {
    places_.emplace(header_.exponent, 0);
    for (uint64_t place = 1; place < residue_count(); ++place) {
      uint64_t iteration = 0;
      for (int level = 1; level <= header_.power; ++level)
        iteration += (place & bit_of(level)) != 0 ? header_.span(level) : 0;
      places_.emplace(iteration, place);
    }
  }

  /// A residue that cannot be written is made again later.
  detail::Milestones milestones() {
    detail::Milestones wanted;
    for (const auto& entry : places_) wanted.iterations.push_back(entry.first);
    wanted.keep = [this](uint64_t iteration, const mpz_class& residue) {
      try {
        keep(iteration, residue);
      } catch (const std::system_error& error) {
        if (!std::exchange(warned_, true) && options_.notice) options_.notice(error.what());
      }
    };
    return wanted;
  }

  /// Returns the file's MD5.
  std::string write(detail::AtomicFile& file) {
    engine_ = detail::engine_for(header_.exponent, {options_.device, options_.engine}, 100 * residue_count(),
                                 detail::gerbicz_room);
    make_missing_residues();
    if (options_.stage) options_.stage("proof");
    Digest md5(EVP_md5());
    const auto append = [&](std::span<const std::byte> bytes) {
      file.write(bytes);
      md5.add(bytes);
    };
    const std::string text = header_.text();
    append(std::as_bytes(std::span(text)));
    Challenges hashes(header_.exponent);
    challenges_.clear();
    folds_ = 0;
    for (int level = 0; level <= header_.power; ++level) {
      const mpz_class residue = level == 0 ? store_.at(0) : middle(level);
      append(encode(residue, header_.exponent));
      challenges_.push_back(hashes.next(residue));
    }
    engine_.reset();
    return hexadecimal(md5.finish());
  }

  /// For when the proof is false: with `residues`, even they are in doubt.
  void forget(bool residues) const {
    for (uint64_t place = residues ? 0 : residue_count(); place < place_count(header_.power); ++place)
      store_.erase(place);
  }

 private:
  [[nodiscard]] uint64_t residue_count() const { return uint64_t{1} << header_.power; }
  [[nodiscard]] uint64_t bit_of(int level) const { return residue_count() >> level; }

  void keep(uint64_t iteration, const mpz_class& residue) const {
    for (auto at = places_.lower_bound(iteration); at != places_.upper_bound(iteration); ++at)
      store_.put(at->second, residue);
  }

  // Those that are damaged, or that the test passed before a proof was asked for, or that lie past its end.
  void make_missing_residues() {
    bool said = false;
    uint64_t from = 0;
    mpz_class start = 3;
    for (const auto& [iteration, place] : places_) {
      std::optional<mpz_class> residue = store_.find(place);
      if (!residue) {
        if (iteration < header_.exponent && !std::exchange(said, true) && options_.notice) {
          options_.notice("the proof of M" + std::to_string(header_.exponent) +
                          " lacks the residue of step " + std::to_string(iteration) +
                          ": making it, and any others, again");
        }
        mersenne::Checkpoints own(options_.checkpoints->folder(), options_.checkpoints->every_seconds());
        mersenne::TestOptions options = options_;
        options.checkpoints = &own;
        residue =
            square_from(*engine_, std::move(start), iteration - from, "proof residues", options).residue;
        keep(iteration, *residue);
        own.discard();
      }
      from = iteration;
      start = std::move(*residue);
    }
  }

  mpz_class middle(int level) {
    const uint64_t place = residue_count() + level - 1;
    if (std::optional<mpz_class> stored = store_.find(place)) {
      folds_ += (uint64_t{1} << (level - 1)) - 1;
      return std::move(*stored);
    }
    mpz_class product = subtree(bit_of(level), 1, level);
    store_.put(place, product);
    return product;
  }

  // The product over the bits from `level` to below `end`, where a 0 raises its term to that level's
  // challenge.
  mpz_class subtree(uint64_t place, int level, int end) {
    if (level == end) return store_.at(place);
    const uint64_t waiting = residue_count() + header_.power + level;
    store_.put(waiting, subtree(place, level + 1, end));
    const mpz_class upper = subtree(place | bit_of(level), level + 1, end);
    if (options_.progress) options_.progress(++folds_, residue_count() - header_.power - 1);
    return fold(*engine_, store_.at(waiting), challenges_[level], upper);
  }

  ProofHeader header_;
  ResidueStore store_;
  const mersenne::TestOptions& options_;
  std::multimap<uint64_t, uint64_t> places_;  // By iteration.
  std::unique_ptr<detail::MersenneEngine> engine_;
  std::vector<uint64_t> challenges_;  // By level.
  uint64_t folds_ = 0;
  bool warned_ = false;
};

// A proof for other known factors has the same name, and may still be waiting for its upload.
void move_other_proof_aside(const fs::path& path, const std::vector<std::string>& known_factors) {
  try {
    if (read_layout(detail::File(path, O_RDONLY)).header.known_factors == known_factors) return;
  } catch (const std::exception&) {
    return;  // There is no proof to keep.
  }
  const std::string stem = fs::path(path).replace_extension();
  int copy = 1;
  while (fs::exists(stem + '-' + std::to_string(copy) + ".proof")) ++copy;
  std::error_code just_uploaded;
  fs::rename(path, stem + '-' + std::to_string(copy) + ".proof", just_uploaded);
}

Prover prepare(const ProofHeader& header, const fs::path& folder, const mersenne::TestOptions& options) {
  const fs::path store = proof_residues(*options.checkpoints, header.exponent, header.power);
  const uint64_t needed = proof_disk_bytes(header.exponent, header.power);
  const auto refuse = [&](const std::string& cause) {
    return NoRoomForProof("a proof of power " + std::to_string(header.power) + " needs " +
                          detail::format_bytes(needed) + " of disk, and " + cause +
                          (header.power > 1 ? ": use a lower power" : ": run the test with no proof"));
  };
  try {
    fs::create_directories(folder);
    detail::CheckpointFiles::open(*options.checkpoints, detail::job_name(header.exponent, "prp"))
        .expect_companion();
    const uint64_t available = fs::space(options.checkpoints->folder()).available;
    if (!fs::exists(store) && available < needed) throw refuse(detail::format_bytes(available) + " is free");
    return {header, store, options};
  } catch (const std::system_error& error) {
    if (error.code() != std::errc::no_space_on_device && error.code() != std::errc::file_too_large &&
        error.code().value() != EDQUOT)
      throw;
    if (fs::exists(store) && fs::is_empty(store)) fs::remove(store);
    throw refuse("there is less");
  }
}

}  // namespace

int default_proof_power(std::uint32_t exponent) {
  return std::clamp(10 + static_cast<int>(std::floor(std::log2(exponent / 6e7) / 2)), 1, max_proof_power);
}

uint64_t proof_disk_bytes(std::uint32_t exponent, int power) {
  constexpr int in_checkpoints = 3 * (detail::CheckpointFiles::generations + 1);
  return ResidueStore::bytes(exponent, place_count(power) + power + 1 + in_checkpoints);
}

fs::path proof_residues(const mersenne::Checkpoints& checkpoints, std::uint32_t exponent, int power) {
  static_assert(max_proof_power < detail::CheckpointFiles::most_companions);
  return detail::CheckpointFiles(checkpoints.folder(), detail::job_name(exponent, "prp")).companion(power);
}

ProvenTest prp_with_proof(uint64_t exponent, int power, const fs::path& folder,
                          const mersenne::TestOptions& options) {
  if (power < 1 || power > max_proof_power) {
    throw std::invalid_argument("the proof's power is out of range: use 1 to " +
                                std::to_string(max_proof_power));
  }
  if (options.iterations || options.checkpoints == nullptr) {
    throw std::invalid_argument("a proof needs a whole test, and a folder for its residues");
  }
  const mersenne::TestResult known = detail::first_look(exponent, mersenne::Method::prp, options);
  detail::known_divisor(options.known_factors, known.exponent);
  if (known.status != mersenne::Status::partial) return {known, std::nullopt};

  Prover prover = prepare({known.exponent, power, options.known_factors}, folder, options);
  const mersenne::TestResult result = detail::prp(exponent, options, prover.milestones());
  const fs::path path = folder / (std::to_string(exponent) + "-" + std::to_string(power) + ".proof");
  // The folds have no check of their own, and nor has the reading of a residue from the device.
  for (int attempt = 0; attempt < 3; ++attempt) {
    detail::AtomicFile file(path);
    std::string md5 = prover.write(file);
    mersenne::TestOptions checking = options;
    checking.known_factors.clear();
    const Verdict verdict = verify_proof(file.part().path(), checking);
    if (!verdict.flaw && verdict.result.res2048 == result.res2048) {
      move_other_proof_aside(path, options.known_factors);
      file.commit();
      return {result, Proof{path, power, std::move(md5)}};
    }
    if (options.notice)
      options.notice("the proof of M" + std::to_string(exponent) + " failed its check: making it again");
    prover.forget(attempt == 1);
  }
  throw mersenne::HardwareFault("the proof of M" + std::to_string(exponent) +
                                " failed its check three times: the hardware is at fault");
}

}  // namespace moduli::gimps
