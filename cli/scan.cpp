#include "cli/scan.hpp"

#include <deque>
#include <map>
#include <mutex>
#include <stdexcept>

#include "cli/exponents.hpp"
#include "cli/long_job.hpp"
#include "cli/results_file.hpp"
#include "cli/test_request.hpp"
#include "gimps/proof.hpp"

namespace moduli::cli {
namespace {

using mersenne::Method;

// A smaller exponent takes under a second, so a power cut may cost its result.
constexpr std::uint32_t least_exponent_worth_a_sync = 50'000;

// The residues for another power would cost the squarings so far again.
void refuse_other_power(std::uint32_t exponent, int wanted, const mersenne::Checkpoints& checkpoints) {
  const auto residues = [&](int power) { return gimps::proof_residues(checkpoints, exponent, power); };
  for (int power = 1; power <= gimps::max_proof_power && !exists(residues(wanted)); ++power) {
    if (!exists(residues(power))) continue;
    throw std::invalid_argument("the test of M" + std::to_string(exponent) + " began with --proof-power " +
                                std::to_string(power) + ": use that, or remove " + residues(power).string());
  }
}

// Carries the proofs from the threads that make them to the one that reports.
class Proofs {
 public:
  mersenne::Test method(int power, const std::filesystem::path& folder) {
    return [=, this](std::uint64_t exponent, const mersenne::TestOptions& options) {
      refuse_other_power(exponent, power, *options.checkpoints);
      gimps::ProvenTest test = gimps::prp_with_proof(exponent, power, folder, options);
      const std::lock_guard lock(mutex_);
      if (test.proof) made_[exponent] = *test.proof;
      return test.result;
    };
  }

  void name_in(TestRecord& record) {
    const std::lock_guard lock(mutex_);
    const auto entry = made_.find(record.exponent);
    if (entry == made_.end()) return;
    record.proof = entry->second.file.lexically_normal();
    record.proof_power = entry->second.power;
    record.proof_md5 = entry->second.md5;
  }

 private:
  std::mutex mutex_;
  std::map<std::uint64_t, gimps::Proof> made_;
};

class Scan {
 public:
  Scan(const Arguments& arguments, std::function<void(const TestRecord&)> show)
      : request_(arguments), exponents_(arguments), show_(std::move(show)) {
    if (!request_.known_factors.empty() && !exponents_.is_single()) {
      throw std::invalid_argument("--known-factors are those of one number: name one exponent");
    }
    options_.each = {.device = arguments.device,
                     .iterations = request_.iterations,
                     .notice = warn,
                     .known_factors = request_.known_factors,
                     .memory = stage2_memory(arguments),
                     .engine = chosen_engine(arguments)};
    const double seconds = checkpoint_seconds(arguments);
    if (!request_.iterations)
      options_.each.checkpoints = &checkpoints_.emplace(checkpoint_folder(arguments), seconds);
    if (request_.method)
      options_.method = request_.method == Method::ll ? mersenne::lucas_lehmer : mersenne::prp;
    if (request_.proof_power) {
      options_.method = proofs_.method(static_cast<int>(*request_.proof_power), checkpoints_->folder());
    }
    options_.progress = [this](std::uint32_t exponent, std::string_view stage, std::uint64_t done,
                               std::uint64_t total) {
      if (out_) out_->sync_if_due();
      bar_.show(exponent, stage, done, total);
    };
    catch_stop_signals();
    if (!arguments.has("--out")) return;
    out_.emplace(arguments.text("--out"));
    options_.keep = [this](const mersenne::TestResult& result) { store(record_for(result)); };
  }

  void run() {
    try {
      mersenne::scan([this] { return next_to_test(); },
                     [this](const mersenne::TestResult& result) { report(result); }, options_);
    } catch (const Stopped&) {
      if (out_) out_->sync();
      throw;
    }
    if (out_) out_->sync();
  }

 private:
  struct Turn {
    std::uint32_t exponent;
    bool is_stored;
  };

  [[nodiscard]] std::optional<TestRecord> stored(std::uint32_t exponent) const {
    if (!out_) return std::nullopt;
    return out_->find(exponent, [this](const TestRecord& record) { return request_.is_answered_by(record); });
  }

  std::optional<std::uint64_t> next_to_test() {
    while (const std::optional<std::uint32_t> exponent = exponents_.next()) {
      stop_if_asked();
      const std::optional<TestRecord> record = stored(*exponent);
      if (record && turns_.empty()) {
        show_(*record);
      } else {
        turns_.push_back({*exponent, record.has_value()});
      }
      if (!record) return exponent;
    }
    return std::nullopt;
  }

  TestRecord record_for(const mersenne::TestResult& result) {
    TestRecord record = record_of(result, request_.known_factors);
    proofs_.name_in(record);
    return record;
  }

  void report(const mersenne::TestResult& result) {
    const TestRecord record = record_for(result);
    try {
      if (out_) store(record);
    } catch (const std::exception&) {
      show_(record);  // A full disk may have kept no checkpoint either.
      throw;
    }
    show_(record);
    for (turns_.pop_front(); !turns_.empty() && turns_.front().is_stored; turns_.pop_front()) {
      if (const std::optional<TestRecord> earlier = stored(turns_.front().exponent)) show_(*earlier);
    }
  }

  // Not by its seconds: a test that resumed at its end took none, and its checkpoints are about to go.
  void store(const TestRecord& record) {
    out_->add(record);
    if (checkpoints_ && record.exponent >= least_exponent_worth_a_sync && !record.exponent_factor) {
      out_->sync();
    } else {
      out_->sync_if_due();
    }
  }

  TestRequest request_;
  Exponents exponents_;
  std::function<void(const TestRecord&)> show_;
  std::optional<mersenne::Checkpoints> checkpoints_;
  std::optional<ResultsFile> out_;
  Proofs proofs_;
  StageBar bar_;
  mersenne::ScanOptions options_;
  std::deque<Turn> turns_;  // What is yet to be shown. The first is always under test.
};

}  // namespace

std::vector<Option> scan_options(Option own) {
  using enum Option::Count;
  return {
      {"P", any_number, "An exponent from 2 to 2^31, or FROM..TO for the primes in that range"},
      {"--file", optional, "A file of more exponents", "FILE"},
      {"--skip", optional, "A file of exponents to leave out, or an earlier --out", "FILE"},
      {"--method",
       optional,
       "One test alone (default: factor a little, then PRP, then Lucas-Lehmer)",
       "METHOD",
       {"ll", "prp"}},
      {"--iterations", optional, "Stop after N steps, and print the low 64 bits of the residue", "N"},
      {"--proof-power", optional, "Run PRP, and write its proof P-K.proof in --dir", "K"},
      {"--out", optional, "Add the results to this .csv or JSON lines file, and skip what it has", "FILE"},
      dir_option(),
      checkpoint_every_option(),
      memory_option(),
      engine_option(),
      std::move(own)};
}

void run_scan(const Arguments& arguments, const std::function<void(const TestRecord&)>& show) {
  Scan(arguments, show).run();
}

}  // namespace moduli::cli
