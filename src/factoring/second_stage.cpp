#include "factoring/second_stage.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "mersenne/residue.hpp"
#include "moduli/core/prime.hpp"
#include "moduli/number_theory.hpp"

namespace moduli::detail {
namespace {

using std::uint32_t;
using std::uint64_t;

enum Operands { spare_operand, second_difference, centre_operand, first_offset_operand };
enum Slots { product_slot, power_slot, difference_slot, slot_count };

// In products, with its moves.
constexpr double walk_cost = 4;

/// x^(n^2) for n = first, first + step and so on, at two products each. Its moves overwrite the engine's
/// residue.
class SquareWalk {
 public:
  SquareWalk(MersenneEngine& engine, const mpz_class& x, const mpz_class& first, const mpz_class& step)
      : engine_(engine) {
    raise(engine, x, first * first, spare_operand);
    engine.save(power_slot);
    raise(engine, x, (2 * first + step) * step, spare_operand);
    engine.save(difference_slot);
    raise(engine, x, 2 * step * step, spare_operand);
    engine.keep(second_difference);
  }

  void keep(int operand) {
    engine_.load(power_slot);
    engine_.keep(operand);
  }

  void advance() {
    engine_.load(difference_slot);
    engine_.keep(spare_operand);
    multiply(power_slot, spare_operand);
    multiply(difference_slot, second_difference);
  }

 private:
  void multiply(int slot, int operand) {
    engine_.load(slot);
    engine_.multiply(operand);
    engine_.save(slot);
  }

  MersenneEngine& engine_;
};

/// Chooses each centre's products. A prime waits for a partner until its last chance.
class Matchmaker {
 public:
  Matchmaker(const Pairing& pairing, uint64_t from, uint64_t to)
      : pairing_(pairing),
        reach_(pairing.offsets.back()),
        to_(to),
        seen_(from),
        waiting_(std::bit_ceil(2 * reach_ + 1)) {}

  /// For centres in increasing order, from one that is at most `from`.
  std::vector<Step> steps_at(uint64_t centre) {
    while (seen_ < centre + reach_) {
      ++seen_;
      waiting(seen_) = static_cast<char>(seen_ <= to_ && is_prime(seen_));
    }
    std::vector<Step> steps;
    char nothing = 0;
    for (std::size_t i = pairing_.offsets.size(); i-- != 0;) {
      const uint64_t j = pairing_.offsets[i];
      char& below = j < centre && centre - j + waiting_.size() > seen_ ? waiting(centre - j) : nothing;
      char& above = centre + j + waiting_.size() > seen_ ? waiting(centre + j) : nothing;
      const bool last_for_below = j + pairing_.wheel > reach_;
      const bool last_for_above = j + reach_ < pairing_.wheel;
      if ((below != 0 && (above != 0 || last_for_below)) || (above != 0 && last_for_above)) {
        below = above = 0;
        steps.push_back({.by = centre_operand, .minus = first_offset_operand + static_cast<int>(i)});
      }
    }
    return steps;
  }

 private:
  char& waiting(uint64_t n) { return waiting_[n & (waiting_.size() - 1)]; }

  const Pairing& pairing_;
  uint64_t reach_;
  uint64_t to_;
  uint64_t seen_;
  std::vector<char> waiting_;  // For the last numbers up to seen_: whether it is a prime that is not covered.
};

// In products. A prime has `chances` partners, each prime with that density, and each perhaps taken.
double cost_of(uint32_t wheel, double per_turn, double offsets, double from, double to) {
  const double density = wheel / per_turn / std::log(to);
  const double chances = 2 * offsets / per_turn;
  const double paired = 1 - (1 - std::min(density, 1.0)) / (1 + 0.6 * density * (chances - 1));
  const double reach = offsets / per_turn * wheel;
  return (to - from) / std::log(to) * (1 - paired / 2) +
         walk_cost * ((to - from + reach) / wheel + reach / 2);
}

}  // namespace

MersenneEngine::Room Pairing::room() const { return {first_offset_operand + offsets.size(), slot_count}; }

MersenneEngine::Room least_second_stage_room() { return Pairing{2, {1}}.room(); }

std::optional<Pairing> best_pairing(const MersenneEngine& engine, uint64_t from, uint64_t to,
                                    uint64_t bytes) {
  std::optional<Pairing> best;
  double least_cost = INFINITY;
  for (const uint32_t wheel : {2, 6, 12, 18, 30, 60, 90, 120, 210, 420, 630, 840, 1260, 2310, 4620}) {
    if (factor(wheel).back().prime > from) break;  // That prime would not be covered.
    Pairing pairing{wheel, {}};
    double per_turn = wheel;
    for (const PrimePower& part : factor(wheel)) per_turn -= per_turn / static_cast<double>(part.prime);
    std::size_t best_count = 0;
    for (uint32_t j = 1; j < 4 * wheel; j += 2) {
      if (std::gcd(j, wheel) != 1) continue;
      pairing.offsets.push_back(j);
      if (engine.bytes(pairing.room()) > bytes) break;
      const auto count = static_cast<double>(pairing.offsets.size());
      const double cost = cost_of(wheel, per_turn, count, static_cast<double>(from), static_cast<double>(to));
      if (2 * count < per_turn || cost >= least_cost) continue;
      least_cost = cost;
      best_count = pairing.offsets.size();
    }
    pairing.offsets.resize(best_count);
    if (best_count != 0) best = std::move(pairing);
  }
  return best;
}

void run_second_stage(MersenneEngine& engine, const Pairing& pairing, const mpz_class& x, uint64_t from,
                      uint64_t to, const std::function<void(uint64_t covered)>& reached) {
  engine.save(product_slot);
  SquareWalk offsets(engine, x, 1, 2);
  for (uint32_t j = 1, kept = 0; kept < pairing.offsets.size(); j += 2, offsets.advance()) {
    if (j != pairing.offsets[kept]) continue;
    offsets.keep(first_offset_operand + static_cast<int>(kept++));
    engine.load(product_slot);
    reached(from);
  }

  const uint64_t reach = pairing.offsets.back();
  uint64_t centre = from / pairing.wheel * pairing.wheel;
  SquareWalk centres(engine, x, centre, pairing.wheel);
  Matchmaker matchmaker(pairing, from, to);
  for (uint64_t covered = from; covered < to; centre += pairing.wheel) {
    const std::vector<Step> steps = matchmaker.steps_at(centre);
    centres.keep(centre_operand);
    centres.advance();
    engine.load(product_slot);
    engine.run_each(steps.size(), [&steps](uint64_t i) { return steps[i]; });
    engine.save(product_slot);
    // All that the next centre does not reach.
    covered = std::clamp(std::max(centre + pairing.wheel, reach + 1) - reach - 1, from, to);
    reached(covered);
  }
}

}  // namespace moduli::detail
