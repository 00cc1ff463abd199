#include <stdexcept>
#include <string>

#include "mersenne/engine.hpp"
#include "mersenne/limbs.hpp"
#include "moduli/mersenne.hpp"

namespace moduli::mersenne {

Squarer::Squarer(Natural<std::uint64_t> exponent, const SquarerOptions& options)
    : engine_(detail::make_engine(detail::checked_exponent(exponent), options)) {}

Squarer::Squarer(Squarer&&) noexcept = default;
Squarer& Squarer::operator=(Squarer&&) noexcept = default;
Squarer::~Squarer() = default;

Device Squarer::device() const { return engine_->device(); }

Engine Squarer::engine() const { return engine_->length().engine; }

std::uint32_t Squarer::words() const { return engine_->words(); }

void Squarer::set(std::span<const std::uint64_t> limbs) {
  const std::uint32_t exponent = engine_->exponent();
  for (std::uint64_t position = exponent; position < 64 * limbs.size(); position += 64) {
    if (detail::bits_at(limbs, position) != 0) {
      throw std::invalid_argument("the residue is too large: use one below 2^" + std::to_string(exponent));
    }
  }
  engine_->set(limbs);
}

void Squarer::square(std::uint64_t count, std::int32_t addend) { engine_->square(count, addend); }

std::vector<std::uint64_t> Squarer::get() const {
  auto limbs = detail::zeros<std::uint64_t>(detail::limb_count(engine_->exponent()));
  engine_->get(limbs);
  return limbs;
}

}  // namespace moduli::mersenne
