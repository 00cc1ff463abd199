// Makes many states, one spacing apart.
#include "random/draws.hpp"

namespace moduli::detail {
namespace {

/// A jump of LFSR113 is linear in each byte of each word, so a long run of states looks its parts up.
class ByteJump {
 public:
  explicit ByteJump(const random::Lfsr113::Jump& jump) {
    for (int bit = 0; bit < 32; ++bit) {
      std::uint32_t words[4] = {1U << bit, 1U << bit, 1U << bit, 1U << bit};
      Lfsr113Engine::leap_words(words, jump.leap());
      for (int i = 0; i < 4; ++i) {
        std::uint32_t* table = tables_[i][bit / 8];
        for (int low = 0; low < 1 << bit % 8; ++low) table[low + (1 << bit % 8)] = table[low] ^ words[i];
      }
    }
  }

  void apply(random::Lfsr113::State& state) const {
    for (int i = 0; i < 4; ++i) {
      std::uint32_t sum = 0;
      for (int byte = 0; byte < 4; ++byte) sum ^= tables_[i][byte][state.engine.z[i] >> 8 * byte & 255];
      state.engine.z[i] = sum;
    }
  }

 private:
  std::uint32_t tables_[4][4][256] = {};
};

}  // namespace

template <class Engine>
void BulkDraws<Engine>::fill_states(const State& state, std::span<State> out) {
  if (out.size() > Engine::streams)
    throw std::invalid_argument("there are only " + std::to_string(Engine::streams) +
                                " streams: use substreams, or another generator");
  fill_states(state, out, random::Generator<Engine>::stream_spacing());
}

template <class Engine>
void BulkDraws<Engine>::fill_states(const State& state, std::span<State> out, const Jump& spacing) {
  State next = state;
  const auto run = [&](const auto& move_on) {
    for (State& each : out) each = next, move_on();
  };
  if constexpr (std::is_same_v<Engine, Lfsr113Engine>) {
    // The tables take as long as so many jumps.
    if (out.size() > 128) return run([&, bytes = ByteJump(spacing)] { bytes.apply(next); });
  }
  run([&, own = spacing] { next.jump(own); });
}

#define MODULI_INSTANTIATE(Engine)                                              \
  template void BulkDraws<Engine>::fill_states(const State&, std::span<State>); \
  template void BulkDraws<Engine>::fill_states(const State&, std::span<State>, const Jump&);
MODULI_FOR_EACH_ENGINE(MODULI_INSTANTIATE)

}  // namespace moduli::detail
