// A stretch from x(0) has m blocks of L squarings. With d the product of x(0), x(L) and so on up to the last
// block's start, d x(mL) = x(0) d^(2^L). That costs m products and L squarings, and any fault breaks it.
#include <algorithm>
#include <cmath>

#include "primality/checked.hpp"

namespace moduli::detail {
namespace {

// A fault costs at most so many steps, and their check a third of a percent.
constexpr std::uint64_t longest_stretch = 1'000'000;

// At the start of a long run and after a fault, so that a bad machine shows itself soon.
constexpr std::uint64_t shortest_stretch = 10'000;

// In squarings, with the moves around it.
constexpr double product_cost = 3;

constexpr int product_operand = 0;
constexpr int spare_slot = 0;

// The numbers of a saved state. The last five are there only within a stretch.
enum Saved {
  errors,
  good_iteration,
  good_residue,
  iteration,
  block_length,
  stretch_end,
  residue,
  product,
  all
};

class GerbiczChain {
 public:
  GerbiczChain(MersenneEngine& engine, Supervisor& supervisor, LastGood good, std::uint64_t total)
      : engine_(engine),
        supervisor_(supervisor),
        good_(std::move(good)),
        total_(total),
        done_(good_.iteration()),
        stretch_(total > longest_stretch ? shortest_stretch : longest_stretch) {}

  void resume_stretch(const State& state) {
    done_ = state[iteration].get_ui();
    block_ = state[block_length].get_ui();
    end_ = state[stretch_end].get_ui();
    stretch_ = std::max(stretch_, end_ - good_.iteration());
    set(engine_, state[product]);
    engine_.keep(product_operand);
    set(engine_, state[residue]);
  }

  ChainEnd finish(const Milestones& milestones) {
    const bool was_finished = good_.iteration() == total_;
    while (good_.iteration() < total_) {
      if (done_ == good_.iteration()) begin_stretch();
      if (done_ < end_) {
        advance(milestones);
      } else {
        check();
      }
      if (good_.iteration() < total_) supervisor_.reached(done_, total_, snapshot());
    }
    if (!was_finished) supervisor_.secure(snapshot());
    return {good_.residue(), good_.errors(), 0};
  }

 private:
  void begin_stretch() {
    const std::uint64_t steps = std::min(stretch_, total_ - done_);
    // What is left over is below the count of blocks, and is the next stretch.
    const auto blocks = static_cast<std::uint64_t>(std::sqrt(static_cast<double>(steps) / product_cost));
    block_ = blocks < 8 ? steps : steps / blocks;
    end_ = done_ + steps / block_ * block_;
    set(engine_, good_.residue());
    engine_.save(spare_slot);
    engine_.keep(product_operand);
    engine_.load(spare_slot);
  }

  void advance(const Milestones& milestones) {
    const auto milestone =
        std::upper_bound(milestones.iterations.begin(), milestones.iterations.end(), done_);
    const std::uint64_t wanted = milestone != milestones.iterations.end() ? *milestone : UINT64_MAX;
    const std::uint64_t block_end = done_ + block_ - (done_ - good_.iteration()) % block_;
    const std::uint64_t next = std::min({block_end, wanted, done_ + supervisor_.stride()});
    engine_.square(next - done_);
    done_ = next;
    if (done_ == wanted) milestones.keep(done_, get(engine_));
    if (done_ == block_end && done_ < end_) {
      engine_.save(spare_slot);
      engine_.multiply(product_operand);
      engine_.keep(product_operand);
      engine_.load(spare_slot);
    }
  }

  // It is the plain residue that is checked, so a fault in reading it out is caught too.
  void check() {
    mpz_class candidate = get(engine_);
    const std::uint64_t its_checksum = checksum(candidate);
    set(engine_, candidate);
    engine_.multiply(product_operand);
    const std::uint64_t expected = checksum(get(engine_));

    load_product();
    for (std::uint64_t left = block_; left != 0;) {
      const std::uint64_t count = std::min(left, supervisor_.stride());
      engine_.square(count);
      left -= count;
      supervisor_.reached(done_, total_, snapshot(&candidate));
    }
    engine_.keep(product_operand);
    set(engine_, good_.residue());
    engine_.multiply(product_operand);
    const mpz_class found = get(engine_);
    // Zero would satisfy the identity.
    if (found != 0 && checksum(found) == expected) {
      good_.pass(done_, std::move(candidate), its_checksum);
      stretch_ = std::min(4 * stretch_, longest_stretch);
    } else {
      good_.fail(engine_, supervisor_);
      stretch_ = std::max<std::uint64_t>(std::min((done_ - good_.iteration()) / 4, shortest_stretch), 1);
      done_ = good_.iteration();
    }
  }

  void load_product() {
    set(engine_, 1);
    engine_.multiply(product_operand);
  }

  // The residue is the engine's, unless it is given.
  Snapshot snapshot(const mpz_class* x = nullptr) {
    return [this, x](const Put& put) {
      put(good_.errors());
      put(good_.iteration());
      put(good_.residue());
      if (done_ == good_.iteration()) return;
      for (const std::uint64_t count : {done_, block_, end_}) put(count);
      if (x != nullptr) {
        put(*x);
      } else {
        put(get(engine_));
      }
      engine_.save(spare_slot);
      load_product();
      const mpz_class d = get(engine_);
      engine_.load(spare_slot);  // Before a write that may fail.
      put(d);
    };
  }

  MersenneEngine& engine_;
  Supervisor& supervisor_;
  LastGood good_;
  std::uint64_t total_;
  std::uint64_t done_;
  std::uint64_t stretch_;
  std::uint64_t block_ = 0;
  std::uint64_t end_ = 0;
};

}  // namespace

ChainEnd checked_squarings(MersenneEngine& engine, Supervisor& supervisor, mpz_class start,
                           std::uint64_t total, const Milestones& milestones) {
  const auto fits = [&](const State& s) {
    if (s.size() == iteration) return s[good_iteration] <= total;
    return s.size() == all && s[good_iteration] < s[iteration] && s[iteration] <= s[stretch_end] &&
           s[stretch_end] <= total && s[block_length] != 0 &&
           (s[stretch_end] - s[good_iteration]) % s[block_length] == 0;
  };
  State state = supervisor.resume(fits).value_or(State{0, 0, 0});
  if (state[good_iteration] == 0) state[good_residue] = std::move(start);
  start = mpz_class();
  GerbiczChain chain(engine, supervisor,
                     {state[good_iteration].get_ui(), std::move(state[good_residue]),
                      static_cast<std::uint32_t>(state[errors].get_ui())},
                     total);
  if (state.size() == all) chain.resume_stretch(state);
  state.clear();
  return chain.finish(milestones);
}

}  // namespace moduli::detail
