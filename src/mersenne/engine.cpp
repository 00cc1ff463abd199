// Chooses the device, the length and the engine.
#include "mersenne/engine.hpp"

#include <stdexcept>
#include <string>

#include "mersenne/costs.hpp"
#include "moduli/mersenne.hpp"

namespace moduli {

std::uint32_t detail::checked_exponent(std::uint64_t exponent) {
  if (exponent < 2 || exponent > mersenne::max_exponent) {
    throw std::invalid_argument("the exponent " + std::to_string(exponent) +
                                " is out of range: use one from 2 to 2^31");
  }
  return static_cast<std::uint32_t>(exponent);
}

namespace mersenne {
namespace {

namespace weighted = detail::weighted;

weighted::LengthRules rules_of(Device device, Isa set) {
  return device.is_cuda() ? weighted::cuda_rules : weighted::cpu_rules(set);
}

weighted::Modulated named_length(const weighted::LengthRules& rules, std::uint32_t exponent,
                                 std::uint32_t words) {
  for (const weighted::Modulated& found : weighted::all_lengths(rules)) {
    const Length& length = found.length;
    if (length.words == words && length.smallest_exponent <= exponent &&
        exponent <= length.largest_exponent) {
      return found;
    }
  }
  const auto quickest = weighted::quickest_length(rules, exponent);
  throw std::invalid_argument(
      "no transform of " + std::to_string(words) + " words takes the exponent " + std::to_string(exponent) +
      ": use " + (quickest ? std::to_string(quickest->length.words) + " or " : "") + "the default");
}

}  // namespace

std::vector<Length> lengths(Device device) {
  std::vector<Length> list;
  for (const auto& found : weighted::all_lengths(rules_of(device, isa()))) list.push_back(found.length);
  return list;
}

Device fastest_device(std::uint64_t exponent, std::uint64_t squarings) {
  constexpr double shortest_on_a_gpu = 1e-5;
  const double saved = detail::squaring_seconds(static_cast<double>(exponent)) - shortest_on_a_gpu;
  const bool worth_a_gpu = saved * static_cast<double>(squarings) > detail::gpu_start_seconds;
  return worth_a_gpu && !gpus().empty() ? Device::cuda() : Device::cpu();
}

}  // namespace mersenne

namespace detail {

std::unique_ptr<MersenneEngine> make_engine(std::uint32_t exponent, Device device, Steps steps,
                                            std::optional<std::uint32_t> words) {
  require(device);
  const Isa set = isa();
  weighted::LengthRules rules = mersenne::rules_of(device, set);
  rules.gain = steps == Steps::scaled ? 3 : 1;
  const std::optional<weighted::Modulated> length =
      words ? mersenne::named_length(rules, exponent, *words) : weighted::quickest_length(rules, exponent);
  if (!length) return schoolbook_engine(exponent);
  if constexpr (MODULI_CUDA) {
    if (device.is_cuda()) return weighted::cuda_engine(exponent, *length, device);
  }
  return weighted::cpu_engine(exponent, *length, set);
}

std::unique_ptr<MersenneEngine> engine_for(std::uint32_t exponent, std::optional<Device> device,
                                           std::uint64_t products, MersenneEngine::Room room, Steps steps) {
  const auto on = [&](Device chosen) {
    auto engine = make_engine(exponent, chosen, steps);
    engine->reserve(room);
    return engine;
  };
  const Device first = device ? *device : mersenne::fastest_device(exponent, products);
  try {
    return on(first);
  } catch (const OutOfMemory&) {
    if (device || !first.is_cuda()) throw;
    return on(Device::cpu());  // Nobody asked for the GPU, and other work has filled it.
  }
}

}  // namespace detail
}  // namespace moduli
