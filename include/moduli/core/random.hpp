// Random streams that split and jump, on the host and in kernels. None is for cryptography.
#pragma once

#include "moduli/core/random/lfsr113.hpp"
#include "moduli/core/random/seeding.hpp"

namespace moduli::random {

/// A state that knows where its seed, its stream and its substream start.
template <class Engine>
class Generator : public State<Engine> {
 public:
  using State = random::State<Engine>;
  using Jump = random::Jump<Engine>;

  /// The default seed is clRNG's.
  constexpr Generator() = default;
  MODULI_FN constexpr explicit Generator(const State& seed) : State(seed), marks{seed, seed, seed} {}
  template <std::size_t N>
  MODULI_FN constexpr explicit Generator(const std::int64_t (&words)[N]) : Generator(State(words)) {}
  /// A seed counts modulo 2^64, and for MRG32k3a, as in R's set.seed, modulo 2^32.
  template <Integer I>
  requires(sizeof(I) <= 8) MODULI_FN constexpr explicit Generator(I seed)
      : Generator(detail::seeded<Engine>(static_cast<std::uint64_t>(seed))) {}

  [[nodiscard]] MODULI_FN constexpr State state() const { return *this; }

  MODULI_FN static constexpr Jump stream_spacing() {
    constexpr Jump spacing = substream_spacing().doubled(Engine::stream_bits - Engine::substream_bits);
    return spacing;
  }
  MODULI_FN static constexpr Jump substream_spacing() {
    constexpr Jump spacing = Jump(1).doubled(Engine::substream_bits);
    return spacing;
  }

  /// Counted from the seed, which is stream 0.
  template <Integer I>
  [[nodiscard]] MODULI_FN constexpr Generator stream(I index) const {
    if (detail::is_negative(index) || detail::magnitude(index) >= Engine::streams) {
      detail::fail<std::invalid_argument>(
          "the stream is negative or past the period: MRG32k3a has nearly 2^64 streams, MRG31k3p nearly "
          "2^51, LFSR113 2^23 and Philox 2^28");
    }
    State start = marks.seed;
    start.jump(stream_spacing().times(index));
    return part(start, Engine::stream_bits);
  }

  /// Counted from the start of this generator's stream.
  template <Integer I>
  [[nodiscard]] MODULI_FN constexpr Generator substream(I index) const {
    require_substream(detail::is_negative(index) ? ~u128{0} : detail::magnitude(index));
    State start = marks.stream;
    start.jump(substream_spacing().times(index));
    Generator result = *this;
    result.enter_substream(start, static_cast<std::uint64_t>(index));
    return result;
  }

  /// By a count of raw draws, or a Jump.
  template <class Distance>
  [[nodiscard]] MODULI_FN constexpr Generator jumped_by(const Distance& distance) const {
    Generator result = *this;
    result.jump(distance);
    return result;
  }

  MODULI_FN constexpr void next_substream() {
    require_substream(u128{marks.substream_index} + 1);
    State start = marks.substream;
    start.jump(substream_spacing());
    enter_substream(start, marks.substream_index + 1);
  }
  /// Its draws and its children then come again.
  MODULI_FN constexpr void rewind_substream() {
    static_cast<State&>(*this) = marks.substream;
    marks.children = 0;
  }
  MODULI_FN constexpr void rewind_stream() { *this = part(marks.stream, marks.stream_bits); }

  /// A child, whose range is apart from this generator's draws and from all the others' at any depth.
  /// The children share the upper half of the range: the first gets 1/4 of it all, the next two 1/16, and so
  /// on.
  MODULI_FN constexpr Generator spawn() {
    const std::uint64_t number = marks.children + 1;
    const int length = detail::bit_length(number);
    const int bits = marks.range_bits - 2 * length;
    if (bits < least_range_bits || length > 62) {
      detail::fail<std::invalid_argument>(
          "a child would have fewer than 2^32 draws: spawn fewer levels, or use stream()");
    }
    State start = marks.substream;
    const u128 first = u128{1} << (length - 1);
    start.jump(Jump(1).doubled(bits).times(4 * first * first - 3 * first + number));
    marks.children = number;
    return part(start, bits);
  }

  /// Not part of the interface.
  struct Marks {
    State seed = {};
    State stream = {};
    State substream = {};
    std::uint64_t substream_index = 0;
    std::uint64_t children = 0;
    int stream_bits = Engine::stream_bits;  ///< A child's stream is its range.
    int range_bits = Engine::stream_bits;   ///< Of what it shares with its children, from `substream` on.
  } marks;
  static constexpr int least_range_bits = 32;

 private:
  [[nodiscard]] MODULI_FN constexpr Generator part(const State& start, int bits) const {
    Generator result(start);
    result.marks.seed = marks.seed;
    result.marks.stream_bits = result.marks.range_bits = bits;
    return result;
  }

  MODULI_FN constexpr void require_substream(u128 index) const {
    // A child's substreams keep clear of its own children.
    const int bits = marks.stream_bits - (marks.stream_bits < Engine::stream_bits ? 1 : 0);
    if (index != 0 && detail::bit_length(index) > bits - Engine::substream_bits) {
      detail::fail<std::invalid_argument>(
          "the substream is negative or past its stream's end: a whole stream of MRG32k3a has 2^51, of "
          "MRG31k3p 2^62, of LFSR113 2^35 and of Philox 2^36");
    }
  }

  MODULI_FN constexpr void enter_substream(const State& start, std::uint64_t index) {
    static_cast<State&>(*this) = marks.substream = start;
    marks.substream_index = index;
    marks.children = 0;
    marks.range_bits =
        marks.stream_bits < Engine::substream_bits ? marks.stream_bits : Engine::substream_bits;
  }
};

using Mrg32k3a = Generator<detail::Mrg32k3aEngine>;
using Mrg31k3p = Generator<detail::Mrg31k3pEngine>;
using Lfsr113 = Generator<detail::Lfsr113Engine>;
using Philox4x32 = Generator<detail::PhiloxEngine>;

}  // namespace moduli::random
