// Chooses the device, the length and the engine.
#include <algorithm>
#include <stdexcept>
#include <string>

#include "mersenne/engine.hpp"
#include "mersenne/limbs.hpp"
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
  // A core squares a bit in about 0.1 ns, and a GPU needs 10 us for any squaring and half a second to start.
  const double cpu_seconds = static_cast<double>(exponent) * 1e-10;
  const bool worth_a_gpu = (cpu_seconds - 1e-5) * static_cast<double>(squarings) > 0.5;
  return worth_a_gpu && !gpus().empty() ? Device::cuda() : Device::cpu();
}

Squarer::Squarer(Natural<std::uint64_t> exponent, const SquarerOptions& options)
    : exponent_(detail::checked_exponent(exponent)), device_(options.device) {
  require(device_);
  const Isa set = isa();
  const weighted::LengthRules rules = rules_of(device_, set);
  const std::optional<weighted::Modulated> length = options.words
                                                        ? named_length(rules, exponent_, *options.words)
                                                        : weighted::quickest_length(rules, exponent_);
  if (!length) {
    device_ = Device::cpu();
    engine_ = detail::schoolbook_engine(exponent_);
    return;
  }
  words_ = length->length.words;
  if constexpr (MODULI_CUDA) {
    if (device_.is_cuda()) engine_ = weighted::cuda_engine(exponent_, *length, device_);
  }
  if (!device_.is_cuda()) engine_ = weighted::cpu_engine(exponent_, *length, set);
}

Squarer::Squarer(Squarer&&) noexcept = default;
Squarer& Squarer::operator=(Squarer&&) noexcept = default;
Squarer::~Squarer() = default;

void Squarer::set(std::span<const std::uint64_t> limbs) {
  for (std::uint64_t position = exponent_; position < 64 * limbs.size(); position += 64) {
    if (detail::bits_at(limbs, position) != 0) {
      throw std::invalid_argument("the residue is too large: use one below 2^" + std::to_string(exponent_));
    }
  }
  engine_->set(limbs);
}

void Squarer::square(std::uint64_t count, std::int32_t addend) {
  if (count != 0) engine_->square(count, addend);
}

std::vector<std::uint64_t> Squarer::get() const {
  auto limbs = detail::zeros<std::uint64_t>(detail::limb_count(exponent_));
  engine_->get(limbs);
  return limbs;
}

}  // namespace mersenne
}  // namespace moduli
