// Tiles of raw draws, and the values that they give, for one instruction set.
#include "random/lanes.hpp"

namespace moduli::MODULI_ISA {
namespace {

#if MODULI_HAS_VECTORS

using detail::Draw;
using detail::DrawJob;
using detail::cpu::tile_lanes;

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
void draw_tile(const random::State<Engine>* starts, std::size_t run, std::uint32_t* raw,
               detail::cpu::Destination next) {
  Prefetcher output{static_cast<const char*>(next.first), next.bytes_per_draw};
  for (std::size_t lane = 0; lane < tile_lanes; lane += std::size_t{2} * word_lanes) {
    EngineLanes<Engine> engines(starts + lane);
    for (std::size_t done = 0; done < run; done += rows_at_once) {
      DrawRows rows;
      const int first = engines.draw(rows, output);
      for (std::size_t i = 0; i < 2; ++i) {
        for (int row = 0; row < rows_at_once; row += word_lanes) {
          store_transposed(rows[i] + first + row, raw + (lane + i * word_lanes) * run + done + row, run);
        }
      }
    }
  }
}

/// The first and the second draws of successive values.
template <class Words, int Draws>
MODULI_INLINE std::pair<Words, Words> digits_at(const std::uint32_t* raw) {
  if constexpr (Draws == 1) return {Words::from(raw), 0};
  const Words both = Words::from(reinterpret_cast<const std::uint64_t*>(raw));
  return {both & 0xFFFF'FFFF, both >> 32};
}

template <class Engine, int Draws, class Out>
std::size_t convert_integers(const std::uint32_t* raw, Out* out, std::size_t count,
                             const detail::IntegerRange range) {
  using L = Lanes<std::uint64_t>;
  using Words = WordBatch<0, 1>;
  std::size_t i = 0;
  for (; i + Words::lanes <= count; i += Words::lanes) {
    const auto [first, second] = digits_at<Words, Draws>(raw + Draws * i);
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

/// All lanes take the central formula. The 15% that belong to a tail are then gathered for the longer one.
template <class Engine, Draw kind, class Out>
std::size_t convert_normals(const std::uint32_t* raw, Out* out, std::size_t count) {
  using Words = WordBatch<0, 1>;
  using Reals = RealBatch<double, 0, 1, 2, 3>;
  constexpr std::size_t stretch = 512;
  count -= count % 64;
  for (std::size_t first = 0; first < count; first += stretch) {
    double all[stretch];
    std::uint64_t in_tail[stretch / 64] = {};
    const std::size_t length = count - first < stretch ? count - first : stretch;
    for (std::size_t i = 0; i < length; i += Words::lanes) {
      const auto [high, low] = digits_at<Words, 2>(raw + 2 * (first + i));
      const auto p = detail::unit_from<Engine, kind>(high.small_real(), low.small_real());
      p.to(all + i);
      in_tail[i / 64] |= lane_bits(detail::is_in_a_tail(p)) << i % 64;
    }
    for (std::size_t i = 0; i < length; i += Reals::lanes)
      detail::central_quantile(Reals::from(all + i)).to(out + first + i);

    double tails[stretch + Reals::lanes];
    std::uint16_t places[stretch];
    std::size_t found = 0;
    for (std::size_t i = 0; i < length; i += 64) {
      for (std::uint64_t lanes = in_tail[i / 64]; lanes != 0; lanes &= lanes - 1, ++found) {
        tails[found] = all[places[found] = i + __builtin_ctzll(lanes)];
      }
    }
    Reals(0.01).to(tails + found);
    for (std::size_t i = 0; i < found; i += Reals::lanes)
      detail::tail_quantile(Reals::from(tails + i)).to(tails + i);
    for (std::size_t i = 0; i < found; ++i) out[first + places[i]] = static_cast<Out>(tails[i]);
  }
  return count;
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
  } else if constexpr (is_normal(kind)) {
    return convert_normals<Engine, kind>(raw, out, count);
  } else {
    using Words = WordBatch<0, 1>;
    std::size_t i = 0;
    for (; i + Words::lanes <= count; i += Words::lanes) {
      const auto draws = Words::from(raw + i).small_real();
      auto real = detail::unit_from<Engine, kind>(draws, draws);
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
