// Long chains of squarings that notice a fault of the hardware, go back, and so still end right.
#pragma once

#include <gmpxx.h>

#include <cstdint>
#include <functional>
#include <vector>

#include "jobs/supervisor.hpp"
#include "mersenne/residue.hpp"

namespace moduli::detail {

/// The last residue to have passed a check, and the count of those that failed.
class LastGood {
 public:
  LastGood(std::uint64_t iteration, mpz_class residue, std::uint32_t errors)
      : iteration_(iteration), residue_(std::move(residue)), checksum_(checksum(residue_)), errors_(errors) {}

  [[nodiscard]] std::uint64_t iteration() const { return iteration_; }
  [[nodiscard]] std::uint32_t errors() const { return errors_; }

  /// No check of the squarings would notice a change in this, so it has its own.
  [[nodiscard]] const mpz_class& residue() const {
    if (checksum(residue_) != checksum_)
      throw mersenne::HardwareFault("a residue has changed in the host's memory");
    return residue_;
  }

  /// The checksum is the one from before the check.
  void pass(std::uint64_t iteration, mpz_class residue, std::uint64_t its_checksum) {
    iteration_ = iteration;
    residue_ = std::move(residue);
    checksum_ = its_checksum;
    failures_in_a_row_ = 0;
  }

  void fail(MersenneEngine& engine, const Supervisor& supervisor) {
    constexpr int most_in_a_row = 8;
    ++errors_;
    const std::string where = "M" + std::to_string(engine.exponent()) + " on " + to_string(engine.device());
    if (++failures_in_a_row_ == most_in_a_row) {
      throw mersenne::HardwareFault(where + " failed " + std::to_string(most_in_a_row) +
                                    " checks in a row: the hardware is at fault, so use another device");
    }
    // The same steps again would repeat a roundoff that went unseen.
    if (failures_in_a_row_ > 1) engine.take_more_care();
    supervisor.tell(where + " failed a check: going back to step " + std::to_string(iteration_));
  }

 private:
  std::uint64_t iteration_;
  mpz_class residue_;
  std::uint64_t checksum_;
  std::uint32_t errors_;
  int failures_in_a_row_ = 0;
};

struct ChainEnd {
  mpz_class residue;
  std::uint32_t errors;
  std::uint32_t shift;
};

/// Residues that a caller wants on the way. One may come again, and then replaces a wrong one.
struct Milestones {
  std::vector<std::uint64_t> iterations;  ///< In increasing order.
  std::function<void(std::uint64_t iteration, const mpz_class& residue)> keep;
};

inline constexpr MersenneEngine::Room gerbicz_room{.operands = 1, .slots = 1};

/// start^(2^total), under Gerbicz's check. The start is not 0, and the engine has gerbicz_room.
ChainEnd checked_squarings(MersenneEngine& engine, Supervisor& supervisor, mpz_class start,
                           std::uint64_t total, const Milestones& milestones = {});

/// The last term of the Lucas-Lehmer sequence, for an odd prime exponent, under Jacobi's check. A run that is
/// not resumed takes that shift, which is below the exponent.
ChainEnd checked_lucas_lehmer(MersenneEngine& engine, Supervisor& supervisor, std::uint32_t shift);

}  // namespace moduli::detail
