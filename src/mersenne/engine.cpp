// Chooses the device, the engine and the length.
#include "mersenne/engine.hpp"

#include <stdexcept>
#include <string>

#include "mersenne/costs.hpp"

namespace moduli {

using mersenne::Engine;

namespace detail {
namespace {

using weighted::LengthRules;
using weighted::Modulated;

// Everything that decides an engine but its length.
struct Maker {
  std::uint32_t exponent;
  Device device;
  Isa set;
  int thread_count;
  Steps steps;

  [[nodiscard]] LengthRules rules(Engine engine) const {
    LengthRules found = device.is_cuda() ? weighted::cuda_rules(engine) : weighted::cpu_rules(set, engine);
    found.gain = steps == Steps::scaled ? 3 : 1;
    return found;
  }

  [[nodiscard]] std::unique_ptr<MersenneEngine> make(const std::optional<Modulated>& length) const {
    if (!length) return schoolbook_engine(exponent);
    if constexpr (MODULI_CUDA) {
      if (device.is_cuda()) return weighted::cuda_engine(exponent, *length, device);
    }
    return weighted::cpu_engine(exponent, *length, set, thread_count);
  }

  // The next length. A residue that is too much for that one too is no random one, and gets the exact engine.
  [[nodiscard]] Successor successor(std::uint32_t first_words) const {
    return [*this, first_words](const MersenneEngine& failed) {
      const auto longer = failed.words() == first_words
                              ? quickest_length(rules(Engine::doubles), exponent, first_words + 1)
                              : std::nullopt;
      return make(longer ? longer : quickest_length(rules(Engine::exact), exponent));
    };
  }
};

Modulated named_length(const LengthRules& rules, std::uint32_t exponent, std::uint32_t words) {
  for (const Modulated& found : all_lengths(rules)) {
    const mersenne::Length& length = found.length;
    if (length.words == words && length.smallest_exponent <= exponent &&
        exponent <= length.largest_exponent) {
      return found;
    }
  }
  const auto quickest = quickest_length(rules, exponent);
  throw std::invalid_argument(
      "no transform of " + std::to_string(words) + " words takes the exponent " + std::to_string(exponent) +
      ": use " + (quickest ? std::to_string(quickest->length.words) + " or " : "") + "the default");
}

}  // namespace

std::uint32_t checked_exponent(std::uint64_t exponent) {
  if (exponent < 2 || exponent > mersenne::max_exponent) {
    throw std::invalid_argument("the exponent " + std::to_string(exponent) +
                                " is out of range: use one from 2 to 2^31");
  }
  return static_cast<std::uint32_t>(exponent);
}

std::unique_ptr<MersenneEngine> make_engine(std::uint32_t exponent, const mersenne::SquarerOptions& options,
                                            Steps steps) {
  require(options.device);
  const Maker maker{exponent, options.device, isa(), threads(), steps};
  const LengthRules rules = maker.rules(options.engine);
  auto made = maker.make(options.words ? named_length(rules, exponent, *options.words)
                                       : quickest_length(rules, exponent));
  if (made->length().engine == Engine::exact) return made;
  Successor safer = maker.successor(made->words());
  return guarded(std::move(made), std::move(safer));
}

std::unique_ptr<MersenneEngine> engine_for(std::uint32_t exponent, const Wishes& wishes,
                                           std::uint64_t products, MersenneEngine::Room room, Steps steps) {
  const auto on = [&](Device chosen) {
    auto engine = make_engine(
        exponent, {.device = chosen, .engine = wishes.engine.value_or(mersenne::fastest_engine(chosen))},
        steps);
    engine->reserve(room);
    return engine;
  };
  const Device first = wishes.device ? *wishes.device : mersenne::fastest_device(exponent, products);
  try {
    return on(first);
  } catch (const OutOfMemory&) {
    if (wishes.device || !first.is_cuda()) throw;
    return on(Device::cpu());  // Nobody asked for the GPU, and other work has filled it.
  }
}

}  // namespace detail

namespace mersenne {

std::string_view to_string(Engine engine) { return engine == Engine::exact ? "exact" : "doubles"; }

std::vector<Length> lengths(Device device, Engine engine) {
  std::vector<Length> list;
  for (const auto& found :
       all_lengths(detail::Maker{0, device, isa(), 1, detail::Steps::plain}.rules(engine)))
    list.push_back(found.length);
  return list;
}

Engine fastest_engine(Device device) {
  require(device);
  if constexpr (MODULI_CUDA) {
    if (device.is_cuda()) return detail::weighted::quickest_cuda_engine(device);
  }
  return Engine::doubles;
}

Device fastest_device(std::uint64_t exponent, std::uint64_t squarings) {
  constexpr double shortest_on_a_gpu = 1e-5;
  const double saved = detail::squaring_seconds(static_cast<double>(exponent)) - shortest_on_a_gpu;
  const bool worth_a_gpu = saved * static_cast<double>(squarings) > detail::gpu_start_seconds;
  return worth_a_gpu && !gpus().empty() ? Device::cuda() : Device::cpu();
}

}  // namespace mersenne
}  // namespace moduli
