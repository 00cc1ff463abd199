// Tiles of raw draws, and the values that they give, for one instruction set.
#include "random/lanes.hpp"

namespace moduli::MODULI_ISA {
namespace {

using detail::Draw;
using detail::DrawJob;
using detail::cpu::tile_lanes;

#if MODULI_HAS_VECTORS

/// Lane k of the rows goes to the words from raw[k run] on.
MODULI_INLINE void store_transposed(const U32s* rows, std::uint32_t* raw, std::size_t run) {
  U32s square[word_lanes];
  MODULI_UNROLL
  for (int i = 0; i < word_lanes; ++i) square[i] = rows[i];
  MODULI_UNROLL
  for (int gap = word_lanes / 2; gap > 0; gap /= 2) {
    MODULI_UNROLL
    for (int i = 0; i < word_lanes; ++i) {
      if ((i & gap) == 0) interleave(square[i], square[i + gap]);
    }
  }
  MODULI_UNROLL
  for (int i = 0; i < word_lanes; ++i, raw = opaque(raw + run)) store(raw, square[i]);
}

template <class Engine>
void draw_tile(const random::State<Engine>* starts, std::size_t run, std::uint32_t* raw) {
  for (std::size_t lane = 0; lane < tile_lanes; lane += std::size_t{2} * word_lanes) {
    EngineLanes<Engine> engines(starts + lane);
    for (std::size_t done = 0; done < run; done += rows_at_once) {
      DrawRows rows;
      const int first = engines.draw(rows);
      for (std::size_t i = 0; i < 2; ++i) {
        for (int row = 0; row < rows_at_once; row += word_lanes) {
          store_transposed(rows[i] + first + row, raw + (lane + i * word_lanes) * run + done + row, run);
        }
      }
    }
  }
}

using Words = WordBatch<0, 1>;

/// The first and the second draws of successive values.
template <int Draws>
MODULI_INLINE std::pair<Words, Words> digits_at(const std::uint32_t* raw) {
  if constexpr (Draws == 1) return {Words::from(raw), 0};
  const Words both = Words::from(reinterpret_cast<const std::uint64_t*>(raw));
  return {both & 0xFFFF'FFFF, both >> 32};
}

template <class Engine, int Draws, class Out>
std::size_t convert_integers(const std::uint32_t* raw, Out* out, std::size_t count,
                             const detail::IntegerRange range) {
  using L = Lanes<std::uint64_t>;
  std::size_t i = 0;
  for (; i + Words::lanes <= count; i += Words::lanes) {
    const auto [first, second] = digits_at<Draws>(raw + Draws * i);
    Words number = first - Engine::least_raw;
    if constexpr (Draws == 2) number = number * Engine::radix + (second - Engine::least_raw);
    if (any(number < range.excess)) break;
    for (U64s& x : number.at) {
      const U64s width = L::splat(range.width);
      x = L::sub_reduced(x - L::mul_high(x, L::splat(range.reciprocal)) * width, width, width) + range.low;
    }
    number.to(out + i);
  }
  return i;
}

template <class Engine, Draw kind>
std::size_t convert_as(const std::uint32_t* raw, const DrawJob& job) {
  auto* out = static_cast<detail::DrawnType<kind>*>(job.out);
  const std::size_t count = job.count;
  if constexpr (kind == Draw::raw) {
    __builtin_memcpy(out, raw, count * sizeof *raw);
    return count;
  } else if constexpr (is_unbiased_integer(kind)) {
    if (job.range.draws == 3) return 0;
    return (job.range.draws == 1
                ? convert_integers<Engine, 1, detail::DrawnType<kind>>
                : convert_integers<Engine, 2, detail::DrawnType<kind>>)(raw, out, count, job.range);
  } else {
    constexpr int draws = is_normal(kind) ? 2 : 1;
    std::size_t i = 0;
    for (; i + Words::lanes <= count; i += Words::lanes) {
      const auto [first, second] = digits_at<draws>(raw + draws * i);
      auto real = detail::real_from<Engine, kind>(first.small_real(), second.small_real());
      if constexpr (kind == Draw::clrng_integer) {
        real =
            detail::truncated(real * static_cast<double>(job.range.width)) + static_cast<int>(job.range.low);
      }
      real.to(out + i);
    }
    return i;
  }
}

template <class Engine>
std::size_t convert(const std::uint32_t* raw, const DrawJob& job) {
  return with_draw(job.kind, [&](auto kind) { return convert_as<Engine, kind>(raw, job); });
}

#endif

}  // namespace

template <class Engine>
detail::cpu::RandomKernels<Engine> random_kernels() {
#if MODULI_HAS_VECTORS
  return {draw_tile<Engine>, convert<Engine>};
#else
  return {};
#endif
}

#define MODULI_INSTANTIATE(Engine) template detail::cpu::RandomKernels<Engine> random_kernels();
MODULI_FOR_EACH_ENGINE(MODULI_INSTANTIATE)

}  // namespace moduli::MODULI_ISA
