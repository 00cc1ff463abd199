// P-1's order of work: the first stage, a gcd where one is wanted, the second stage, and the last gcd.
#include <algorithm>
#include <cmath>

#include "factoring/second_stage.hpp"
#include "factoring/split.hpp"
#include "jobs/supervisor.hpp"
#include "mersenne/residue.hpp"
#include "moduli/core/prime.hpp"
#include "moduli/factoring.hpp"
#include "platform/memory.hpp"

namespace moduli::mersenne {
namespace {

using detail::MersenneEngine;
using std::uint64_t;

// The numbers of a saved state. The value is 0 in the first stage, the product in the second, and then its
// gcd.
enum Saved { phase, position, power, value, all };
enum Phase { in_first_stage, in_second_stage, after_gcd };

// 2p times the largest power of each prime that is at most b1.
mpz_class first_stage_exponent(uint64_t p, uint64_t b1) {
  mpz_class exponent = 2 * p;
  for (unsigned k = 1; b1 >> k != 0; ++k) {
    mpz_class part;
    mpz_root(part.get_mpz_t(), mpz_class(b1).get_mpz_t(), k);
    mpz_primorial_ui(part.get_mpz_t(), part.get_ui());
    exponent *= part;
  }
  return exponent;
}

uint64_t default_memory(Device device) {
  for (const GpuInfo& gpu : device.is_cuda() ? gpus() : std::vector<GpuInfo>()) {
    if (gpu.device == device) return gpu.memory_bytes / 4;
  }
  return detail::host_memory_limit() / 4;
}

class Pm1 {
 public:
  Pm1(std::uint32_t p, Pm1Bounds bounds, const Pm1Options& options)
      : p_(p),
        bounds_(bounds),
        options_(options),
        known_(detail::product_of_factors(options.known_factors, p)),
        supervisor_(detail::job_name(p, "pm1-" + std::to_string(bounds.b1) + "-" + std::to_string(bounds.b2)),
                    options.checkpoints, options.notice, options.progress),
        engine_(detail::engine_for(p, {options.device, options.engine}, 3 * bounds.b1 / 2 + bounds.b2 / 20,
                                   {}, detail::Steps::scaled)) {
    const uint64_t least = engine_->bytes(detail::least_second_stage_room()) + plain_bytes();
    memory_ = options.memory.value_or(std::max(least, default_memory(engine_->device())));
    if (bounds.b2 > bounds.b1 && memory_ < least) {
      throw std::invalid_argument("the second stage needs more memory than " + detail::format_bytes(memory_) +
                                  ": allow it at least " + detail::format_bytes(least));
    }
  }

  Pm1Result run() {
    Pm1Result result{};
    result.device = engine_->device();
    const auto fits = [](const detail::State& s) { return s.size() == all && s[phase] <= after_gcd; };
    state_ = supervisor_.resume(fits).value_or(detail::State{in_first_stage, 0, 3, 0});
    if (state_[phase] == in_first_stage) {
      first_stage();
      enter(in_second_stage, bounds_.b1, state_[power] - 1);
    }
    if (state_[phase] == in_second_stage && state_[position] == bounds_.b1 && options_.stop_at_factor)
      take_gcd();
    const bool has_found = state_[phase] == after_gcd && new_divisor() != 1;
    if (state_[position] < bounds_.b2 && !(has_found && options_.stop_at_factor)) {
      if (state_[phase] == after_gcd) enter(in_second_stage, bounds_.b1, state_[power] - 1);
      second_stage();
    }
    result.words = engine_->words();
    result.engine = engine_->length().engine;
    engine_.reset();
    if (state_[phase] == in_second_stage) take_gcd();
    result.bounds = {bounds_.b1, state_[position].get_ui()};
    result.stage1_res64 = state_[power].get_ui();
    return result;
  }

  [[nodiscard]] mpz_class new_divisor() const { return state_[value] / gcd(state_[value], known_); }

 private:
  void enter(Phase next, uint64_t at, mpz_class with) {
    state_[phase] = next;
    state_[position] = at;
    state_[value] = std::move(with);
    supervisor_.secure([this](const detail::Put& put) { std::ranges::for_each(state_, put); });
  }

  // One of the state's numbers is the engine's residue.
  void reached(uint64_t at, Saved live, uint64_t done, uint64_t total) {
    state_[position] = at;
    supervisor_.reached(done, total, [this, live](const detail::Put& put) {
      for (int i = 0; i < all; ++i) i == live ? put(get(*engine_)) : put(state_[i]);
    });
  }

  void first_stage() {
    if (options_.stage) options_.stage("P-1 stage 1");
    const mpz_class exponent = first_stage_exponent(p_, bounds_.b1);
    const uint64_t total = mpz_sizeinbase(exponent.get_mpz_t(), 2) - 1;
    set(*engine_, state_[power]);
    for (uint64_t done = state_[position].get_ui(); done < total;) {
      engine_->run_each(std::min(supervisor_.stride(), total - done), [&](uint64_t /*index*/) {
        return detail::Step{.tripled = mpz_tstbit(exponent.get_mpz_t(), total - ++done) != 0};
      });
      reached(done, power, done, total);
    }
    state_[power] = get(*engine_);
  }

  void second_stage() {
    if (options_.stage) options_.stage("P-1 stage 2");
    const uint64_t from = state_[position].get_ui();
    const detail::Pairing pairing = reserve_pairing(from);
    set(*engine_, std::exchange(state_[value], mpz_class()));
    run_second_stage(*engine_, pairing, state_[power], from, bounds_.b2, [this](uint64_t covered) {
      reached(covered, value, covered - bounds_.b1, bounds_.b2 - bounds_.b1);
    });
    enter(in_second_stage, bounds_.b2, get(*engine_));
  }

  // The power, and the product while it is saved.
  [[nodiscard]] uint64_t plain_bytes() const { return engine_->device().is_cuda() ? 0 : p_ / 4; }

  // Other work may have taken some of the memory.
  detail::Pairing reserve_pairing(uint64_t from) {
    for (uint64_t bytes = memory_ - plain_bytes();; bytes = bytes / 4 * 3) {
      const std::optional<detail::Pairing> pairing = best_pairing(*engine_, from, bounds_.b2, bytes);
      if (!pairing)
        throw OutOfMemory("no room for P-1's second stage: free some memory, or use another device");
      try {
        engine_->reserve(pairing->room());
        return *pairing;
      } catch (const OutOfMemory&) {
        bytes = engine_->bytes(pairing->room());
      }
    }
  }

  void take_gcd() {
    enter(after_gcd, state_[position].get_ui(), gcd(state_[value], detail::mersenne_number(p_)));
  }

  std::uint32_t p_;
  Pm1Bounds bounds_;
  const Pm1Options& options_;
  mpz_class known_;
  detail::Supervisor supervisor_;
  std::unique_ptr<MersenneEngine> engine_;
  uint64_t memory_;
  detail::State state_;
};

}  // namespace

Pm1Result pm1(Natural<uint64_t> p, Pm1Bounds bounds, const Pm1Options& options) {
  const detail::Stopwatch watch;
  const std::uint32_t exponent = detail::checked_exponent(p);
  if (!is_prime(exponent)) {
    throw std::invalid_argument(
        "the exponent " + std::to_string(exponent) +
        " is not a prime: use one that is. If d divides it, so does 2^d - 1 the number");
  }
  if (bounds.b1 < 2 || bounds.b1 > max_b1 || bounds.b2 > max_b2) {
    throw std::invalid_argument("the bounds are out of range: use B1 from 2 to 10^9, and B2 up to 10^12");
  }
  bounds.b2 = std::max(bounds.b1, bounds.b2);
  Pm1Result result{};
  result.bounds = bounds;
  mpz_class divisor = 3;  // The base is no unit modulo 2^2 - 1.
  if (exponent != 2) {
    Pm1 job(exponent, bounds, options);
    result = job.run();
    divisor = job.new_divisor();
  }
  // The second stage also covers some numbers a little past its bound.
  const detail::Split split = detail::split_divisor(divisor, exponent, result.bounds.b2 + 50'000);
  for (const mpz_class& prime : split.primes) {
    result.factors.push_back(prime.get_str());
    try {
      detail::product_of_factors({result.factors.back()}, exponent);
    } catch (const std::invalid_argument&) {
      throw HardwareFault("P-1 found a number that is no factor: the hardware is at fault");
    }
  }
  if (split.rest != 1 && options.notice)
    options.notice("P-1 could not split the divisor " + split.rest.get_str());
  result.seconds = watch.seconds();
  return result;
}

}  // namespace moduli::mersenne
