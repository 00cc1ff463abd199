// What each way of multiplying modulo 2^p - 1 provides.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "mersenne/lengths.hpp"
#include "moduli/device.hpp"
#include "moduli/runtime.hpp"

namespace moduli::detail {

/// x becomes x^2, x times an operand, or x times the difference of two; then three times that if `tripled`;
/// and then addend 2^addend_bit more.
struct Step {
  static constexpr int none = -1;
  int by = none;
  int minus = none;
  bool tripled = false;
  /// 1 or -1, unless the bit is 0.
  std::int32_t addend = 0;
  std::uint32_t addend_bit = 0;
};

/// The most steps in one run.
inline constexpr std::size_t longest_run = 4096;

/// Differences and tripling make a product's words larger, which may take a longer length.
enum class Steps { plain, scaled };

/// A residue x, which starts as 0, and room for others beside it. The arguments are not checked.
class MersenneEngine {
 public:
  /// An operand is a residue in the form to multiply by. A slot holds one to be loaded again.
  struct Room {
    std::size_t operands, slots;
  };

  struct Transform {
    std::uint32_t words = 0;  ///< 0 if there is none.
    mersenne::Engine engine = mersenne::Engine::exact;
  };

  MersenneEngine(std::uint32_t exponent, Transform length, Device device)
      : exponent_(exponent), length_(length), device_(device) {}
  virtual ~MersenneEngine() = default;

  [[nodiscard]] std::uint32_t exponent() const { return exponent_; }
  [[nodiscard]] Transform length() const { return length_; }
  [[nodiscard]] std::uint32_t words() const { return length_.words; }
  [[nodiscard]] Device device() const { return device_; }

  virtual void set(std::span<const std::uint64_t> limbs) = 0;
  /// Into ceil(p / 64) limbs that are zero.
  virtual void get(std::span<std::uint64_t> limbs) const = 0;
  /// From 1 to longest_run steps. Each run costs about half a step extra.
  virtual void run(std::span<const Step> steps) = 0;

  /// On doubles: the last run's largest distance of a word from a whole number, and a way back to before that
  /// run.
  [[nodiscard]] virtual double roundoff() const { return 0; }
  virtual void undo() {}
  /// Moves to a longer length or to the exact engine, if there is such a choice.
  virtual void take_more_care() {}

  /// x becomes an operand, and must be set or loaded before its next use.
  virtual void keep(int operand) = 0;
  virtual void save(int slot) = 0;
  virtual void load(int slot) = 0;

  /// All the memory that it would have on its device with that room.
  [[nodiscard]] virtual std::size_t bytes(Room room) const = 0;
  /// The operands and slots that it had are lost.
  virtual void reserve(Room room) = 0;

  /// Runs step_at(0) to step_at(count - 1), which are called in that order.
  template <class StepAt>
  void run_each(std::uint64_t count, const StepAt& step_at) {
    std::vector<Step> steps;
    for (std::uint64_t done = 0; done < count;) {
      steps.resize(std::min<std::uint64_t>(count - done, longest_run));
      for (Step& step : steps) step = step_at(done++);
      run(steps);
    }
  }
  void square(std::uint64_t count, std::int32_t addend = 0) {
    run_each(count, [addend](std::uint64_t /*index*/) { return Step{.addend = addend}; });
  }
  void multiply(int operand) { run(std::array{Step{.by = operand}}); }

 protected:
  void change_length(Transform length) { length_ = length; }

 private:
  std::uint32_t exponent_;
  Transform length_;
  Device device_;
};

/// One on doubles is guarded.
std::unique_ptr<MersenneEngine> make_engine(std::uint32_t exponent, const mersenne::SquarerOptions& options,
                                            Steps steps = Steps::plain);

struct Wishes {
  std::optional<Device> device = {};
  std::optional<mersenne::Engine> engine = {};
};

/// With no wish for a device, on the fastest for so many products that has the memory.
std::unique_ptr<MersenneEngine> engine_for(std::uint32_t exponent, const Wishes& wishes,
                                           std::uint64_t products, MersenneEngine::Room room,
                                           Steps steps = Steps::plain);

/// Makes the engine to go on with.
using Successor = std::function<std::unique_ptr<MersenneEngine>(const MersenneEngine& failed)>;
std::unique_ptr<MersenneEngine> guarded(std::unique_ptr<MersenneEngine> first, Successor safer);

/// Returns the exponent, or throws if it is out of range.
std::uint32_t checked_exponent(std::uint64_t exponent);

std::unique_ptr<MersenneEngine> schoolbook_engine(std::uint32_t exponent);

namespace weighted {

LengthRules cpu_rules(Isa set, mersenne::Engine engine);
std::unique_ptr<MersenneEngine> cpu_engine(std::uint32_t exponent, const Modulated& length, Isa set,
                                           int thread_count);

constexpr LengthRules cuda_rules(mersenne::Engine engine) {
  return {.engine = engine,
          .primes = 3,
          .prime_bits = 31,
          .shortest_line = 16,
          .first_exponent = 0,
          .odd_cost = 1.14,
          .odd_parts = engine == mersenne::Engine::exact ? std::span<const std::uint32_t>(one_to_nine)
                                                         : one_to_fifteen};
}
mersenne::Engine quickest_cuda_engine(Device device);
/// Whether a test on doubles that shares the GPU with others takes only one of its multiprocessors.
bool is_resident(std::uint32_t exponent, Device device);
std::unique_ptr<MersenneEngine> cuda_engine(std::uint32_t exponent, const Modulated& length, Device device);

}  // namespace weighted
}  // namespace moduli::detail
