// The Lucas-Lehmer sequence s, with each term times a power of two, so that two runs share no bit patterns.
// From the second term on, the Jacobi symbol of s - 2 is -1. A fault changes that for good half the time.
#include <algorithm>
#include <utility>

#include "mersenne/costs.hpp"
#include "moduli/core/modulus.hpp"
#include "primality/checked.hpp"

namespace moduli::detail {
namespace {

// The squarings between two checks take this many times as long as one.
constexpr double work_per_check = 150;

// The numbers of a saved state. Its residues are not shifted.
enum Saved { errors, good_iteration, good_residue, iteration, residue, first_shift, all };

class JacobiChain {
 public:
  JacobiChain(MersenneEngine& engine, Supervisor& supervisor, State state)
      : engine_(engine),
        supervisor_(supervisor),
        good_(state[good_iteration].get_ui(), std::move(state[good_residue]),
              static_cast<std::uint32_t>(state[errors].get_ui())),
        p_(engine.exponent()),
        first_shift_(static_cast<std::uint32_t>(state[first_shift].get_ui())),
        check_seconds_(gcd_seconds(p_)) {
    go_to(state[iteration].get_ui(), state[residue]);
  }

  ChainEnd finish() {
    const std::uint64_t total = p_ - 2;
    const bool was_finished = good_.iteration() == total;
    while (good_.iteration() < total) {
      const Stopwatch watch;
      const std::uint64_t count = std::min(supervisor_.stride(), total - done_);
      step(count);
      const double unchecked_seconds = watch.seconds() * static_cast<double>(done_ - good_.iteration()) /
                                       static_cast<double>(std::max<std::uint64_t>(count, 1));
      supervisor_.reached(done_, total, snapshot());
      if (done_ == total || unchecked_seconds > work_per_check * check_seconds_) check();
    }
    if (!was_finished) supervisor_.secure(snapshot());
    return {good_.residue(), good_.errors(), first_shift_};
  }

 private:
  void go_to(std::uint64_t step, const mpz_class& term) {
    const Modulus<std::uint32_t> m(p_);
    done_ = step;
    shift_ = m.mul(first_shift_, m.pow(2, step));
    set(engine_, rotated(term, shift_, p_));
  }

  void step(std::uint64_t count) {
    const Modulus<std::uint32_t> m(p_);
    engine_.run_each(count, [&](std::uint64_t /*index*/) {
      shift_ = m.add(shift_, shift_);
      return Step{.addend = -1, .addend_bit = m.add(shift_, 1)};
    });
    done_ += count;
  }

  [[nodiscard]] mpz_class term() const { return rotated(get(engine_), p_ - shift_, p_); }

  // The symbol is that of the next term. A wrong term can pass by itself and yet make all later ones fail.
  void check() {
    const Stopwatch watch;
    const std::uint64_t reached = done_;
    mpz_class candidate = term();
    const std::uint64_t its_checksum = checksum(candidate);
    go_to(reached, candidate);
    step(1);
    mpz_class next = term();
    next -= 2;
    go_to(reached, std::exchange(candidate, mpz_class()));  // The symbol needs the memory.
    // 0 means a common factor, which a sound sequence can meet. A fault that ends in 0, -2, 2, 2... is no
    // such.
    const bool holds = next != 0 && mpz_jacobi(next.get_mpz_t(), mersenne_number(p_).get_mpz_t()) != 1;
    candidate = term();
    if (holds && checksum(candidate) == its_checksum) {
      good_.pass(reached, std::move(candidate), its_checksum);
    } else {
      good_.fail(engine_, supervisor_);
    }
    go_to(good_.iteration(), good_.residue());
    check_seconds_ = watch.seconds();
  }

  Snapshot snapshot() {
    return [this](const Put& put) {
      put(good_.errors());
      put(good_.iteration());
      put(good_.residue());
      put(done_);
      put(term());
      put(first_shift_);
    };
  }

  MersenneEngine& engine_;
  Supervisor& supervisor_;
  LastGood good_;
  std::uint32_t p_;
  std::uint32_t first_shift_;
  double check_seconds_;
  std::uint64_t done_ = 0;
  std::uint32_t shift_ = 0;
};

}  // namespace

ChainEnd checked_lucas_lehmer(MersenneEngine& engine, Supervisor& supervisor, std::uint32_t shift) {
  const std::uint32_t p = engine.exponent();
  const auto fits = [p](const State& s) {
    return s.size() == all && s[good_iteration] <= s[iteration] && s[iteration] <= p - 2 &&
           s[first_shift] < p;
  };
  JacobiChain chain(engine, supervisor, supervisor.resume(fits).value_or(State{0, 0, 4, 0, 4, shift}));
  return chain.finish();
}

}  // namespace moduli::detail
