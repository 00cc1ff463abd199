#include "gimps/job.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "gimps/proof.hpp"
#include "gimps/result_line.hpp"
#include "moduli/factoring.hpp"
#include "moduli/number_theory.hpp"

namespace moduli::gimps {
namespace {

namespace fs = std::filesystem;
using Kind = Assignment::Kind;
using mersenne::Pm1Bounds;

/// Where AutoPrimeNet looks.
constexpr const char* proof_folder = "proof";

/// Empty unless P-1 is what the line needs next.
std::optional<Pm1Bounds> pm1_bounds(const Assignment& work) {
  constexpr std::uint64_t usual_ratio = 20;
  constexpr std::uint64_t modest_b1 = 1000;
  if (work.kind != Kind::pm1 && work.tests_saved == 0) return std::nullopt;
  if (work.b1 != 0) return Pm1Bounds{work.b1, work.b2 != 0 ? work.b2 : work.b1 * usual_ratio};
  if (work.b2 != 0)
    return Pm1Bounds{std::clamp<std::uint64_t>(work.b2 / usual_ratio, 2, mersenne::max_b1), work.b2};
  std::optional<Pm1Bounds> best;
  if (work.tests_saved > 0)
    best = mersenne::best_pm1_bounds(work.exponent, work.factored_bits, work.tests_saved);
  // A Pfactor line is owed a result even where no bounds pay.
  if (!best && work.kind == Kind::pm1) return Pm1Bounds{modest_b1, modest_b1 * usual_ratio};
  return best;
}

class Job {
 public:
  Job(const Assignment& work, fs::path folder, std::optional<Device> device, const WorkOptions& options)
      : work_(work), folder_(std::move(folder)), device_(device), options_(options) {}
  Job(const Job&) = delete;
  Job& operator=(const Job&) = delete;

  ~Job() {
    checkpoints_.reset();
    std::error_code not_empty;
    if (!checkpoints_name_.empty()) fs::remove(folder_ / checkpoints_name_, not_empty);
  }

  Finding run() {
    if (const std::optional<Pm1Bounds> bounds = pm1_bounds(work_)) return pm1(*bounds);
    if (work_.kind == Kind::trial_factor) return trial_factor();
    if (work_.kind == Kind::cert) return cert();
    if (work_.kind == Kind::prp) return prp();
    return found(ll_result(mersenne::lucas_lehmer(work_.exponent, test_options("ll"))));
  }

 private:
  [[nodiscard]] Finding found(std::string result, Fate fate = Fate::removed) const {
    return {std::move(result), fate, checkpoints_name_};
  }

  /// A small prime is found as its own factor, which GIMPS would take for a proof that it is composite.
  [[nodiscard]] u128 whole_number() const {
    return work_.exponent < 128 ? (u128{1} << work_.exponent) - 1 : 0;
  }

  /// In a folder of their own, so that a later run can discard them by its name alone.
  mersenne::Checkpoints* open_checkpoints(const std::string& task) {
    checkpoints_name_ = "M" + std::to_string(work_.exponent) + '-' + task + ".checkpoints";
    fs::create_directory(folder_ / checkpoints_name_);  // If that fails, the line is not to blame.
    return &checkpoints_.emplace(folder_ / checkpoints_name_, options_.checkpoint_seconds);
  }

  void show(std::uint64_t done, std::uint64_t total) const {
    options_.progress(work_.exponent, stage_, done, total);
  }

  template <class Options>
  Options staged_options(const std::string& task) {
    return {.device = device_,
            .progress = [this](std::uint64_t done, std::uint64_t total) { show(done, total); },
            .checkpoints = open_checkpoints(task),
            .notice = options_.notice,
            .stage = [this](std::string_view stage) { stage_ = stage; },
            .engine = options_.engine};
  }

  mersenne::TestOptions test_options(const std::string& task) {
    return staged_options<mersenne::TestOptions>(task);
  }

  Finding pm1(Pm1Bounds bounds) {
    auto options = staged_options<mersenne::Pm1Options>("pm1-" + std::to_string(bounds.b1) + '-' +
                                                        std::to_string(bounds.b2));
    options.memory = options_.memory;
    options.stop_at_factor = !work_.whole_bounds;
    options.known_factors = work_.known_factors;
    mersenne::Pm1Result result = mersenne::pm1(work_.exponent, bounds, options);
    std::erase(result.factors, to_string(whole_number()));
    const bool test_follows = work_.kind != Kind::pm1 && result.factors.empty();
    return found(pm1_result(work_, result), test_follows ? Fate::pm1_done : Fate::removed);
  }

  Finding trial_factor() {
    const int low = static_cast<int>(work_.factored_bits);
    stage_ = "trial factoring";
    const auto show_in_words = [this](u128 done, u128 total) {
      const auto excess = std::bit_width(static_cast<std::uint64_t>(total >> 64));
      show(static_cast<std::uint64_t>(done >> excess), static_cast<std::uint64_t>(total >> excess));
    };
    const mersenne::FactorOptions options{.device = device_,
                                          .progress = show_in_words,
                                          .checkpoints = open_checkpoints("tf-" + std::to_string(low) + '-' +
                                                                          std::to_string(work_.target_bits)),
                                          .notice = options_.notice};
    std::vector<u128> factors =
        mersenne::trial_factor(work_.exponent, u128{1} << low, u128{1} << work_.target_bits, options);
    std::erase(factors, whole_number());
    return found(trial_factor_result(work_, factors));
  }

  Finding cert() {
    stage_ = "Cert";
    return found(cert_result(work_, certify(work_.exponent, folder_ / cert_file_name(work_.exponent),
                                            work_.squarings, test_options("cert"))));
  }

  Finding prp() {
    mersenne::TestOptions options = test_options("prp");
    options.known_factors = work_.known_factors;
    return found(prp_result(work_, prp_with_best_proof(options)));
  }

  /// A test that has begun keeps its power if it may: the residues for another would cost its squarings
  /// again.
  [[nodiscard]] int first_proof_power() const {
    for (int power = options_.proof_power.value_or(max_proof_power); power > 0; --power) {
      if (fs::exists(proof_residues(*checkpoints_, work_.exponent, power))) return power;
    }
    return wanted_proof_power();
  }

  [[nodiscard]] int wanted_proof_power() const {
    return options_.proof_power.value_or(default_proof_power(work_.exponent));
  }

  ProvenTest prp_with_best_proof(mersenne::TestOptions options) {
    int power = first_proof_power();
    if (power == 0) return {mersenne::prp(work_.exponent, options), std::nullopt};
    std::string reason = power < wanted_proof_power() ? "the test began with it" : "";
    // The power is settled once a stage starts.
    options.stage = [&](std::string_view stage) {
      stage_ = stage;
      if (reason.empty()) return;
      options_.notice("the proof of M" + std::to_string(work_.exponent) + " gets the power " +
                      std::to_string(power) + ": " + std::exchange(reason, ""));
    };
    for (;; --power) {
      try {
        return prp_with_proof(work_.exponent, power, folder_ / proof_folder, options);
      } catch (const NoRoomForProof&) {
        if (power == 1) throw;
        reason = "the disk has no room for a higher one";
      }
    }
  }

  const Assignment& work_;
  fs::path folder_;
  std::optional<Device> device_;
  const WorkOptions& options_;
  std::string stage_;
  std::string checkpoints_name_;
  std::optional<mersenne::Checkpoints> checkpoints_;
};

}  // namespace

std::string cert_file_name(std::uint32_t exponent) { return "M" + std::to_string(exponent) + ".cert"; }

Finding run_job(const Assignment& work, const fs::path& folder, std::optional<Device> device,
                const WorkOptions& options) {
  return Job(work, folder, device, options).run();
}

}  // namespace moduli::gimps
