#include "random/any.hpp"

namespace moduli::detail {
namespace {

template <class G>
G made(std::optional<std::vector<std::int64_t>> words, std::optional<AnyInteger> seed) {
  if (!seed) return words ? G(typename G::State(words->data(), words->size())) : G();
  if (!std::is_same_v<G, random::Mrg32k3a> &&
      seed->magnitude() > (seed->is_negative() ? u128{1} << 63 : UINT64_MAX)) {
    throw std::invalid_argument("the seed has more than 64 bits: use a smaller one, or give a state");
  }
  const auto bits =
      static_cast<std::uint64_t>(seed->is_negative() ? 0 - seed->magnitude() : seed->magnitude());
  const G seeded(bits);
  if (!words) return seeded;
  if (!std::is_same_v<G, random::Philox4x32> || words->size() > 5) {
    throw std::invalid_argument("a state and a seed are both given: use one of them");
  }
  if (words->size() == 5) words->insert(words->end(), {seeded.word(5), seeded.word(6)});
  return made<G>(words, std::nullopt);
}

}  // namespace

AnyGenerator make_generator(std::string_view name, const std::optional<std::vector<std::int64_t>>& words,
                            std::optional<AnyInteger> seed) {
  if (name == Mrg32k3aEngine::name) return made<random::Mrg32k3a>(words, seed);
  if (name == Mrg31k3pEngine::name) return made<random::Mrg31k3p>(words, seed);
  if (name == Lfsr113Engine::name) return made<random::Lfsr113>(words, seed);
  return made<random::Philox4x32>(words, seed);
}

}  // namespace moduli::detail
