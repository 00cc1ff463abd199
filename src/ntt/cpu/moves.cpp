#include "ntt/cpu/moves.hpp"

#include <bit>

#include "ntt/cpu/registers.hpp"

namespace moduli::MODULI_ISA {
namespace {

MODULI_INLINE constexpr std::size_t reversed(std::size_t index, int bits) {
  std::uint32_t x = __builtin_bswap32(index);
  x = (x & 0x0F0F'0F0F) << 4 | (x >> 4 & 0x0F0F'0F0F);
  x = (x & 0x3333'3333) << 2 | (x >> 2 & 0x3333'3333);
  x = (x & 0x5555'5555) << 1 | (x >> 1 & 0x5555'5555);
  return std::size_t{x} << bits >> 32;
}

/// A square of words, one vector from each of its rows, that swaps the row and the lane and reverses both.
template <class T, int Levels>
struct Square {
  static constexpr int side = 1 << Levels;
  Vector<T, side> rows[side];

  Square() = default;
  MODULI_INLINE Square(const T* from, std::size_t stride) {
    load_all<side>(rows, from, stride);
    turn();
  }

  MODULI_INLINE void turn() {
    // Each round moves the top bit of the lane to one bit of the row, and that bit to the bottom of the lane.
    if constexpr (Levels > 0) {
      unrolled<Levels>([&](int level) MODULI_INLINED {
        unrolled<side>([&](int i) MODULI_INLINED {
          if ((i >> level & 1) == 0) interleave(rows[i], rows[i | 1 << level]);
        });
      });
    }
  }
};

/// Calls swap(index, its reverse) for a part of the pairs of indices of so many bits.
/// An index is (top, core, bottom). Those of one core, and of its reverse, lie in runs of 2^edge, which suits
/// the cache and the prefetcher.
template <class Swap>
MODULI_INLINE void for_each_reversed_pair(int bits, std::size_t part, std::size_t parts, const Swap& swap) {
  constexpr int run_bits = 3;
  const int edge = bits < 2 * run_bits + 2 ? 0 : run_bits;
  const int core_bits = bits - 2 * edge;
  for (std::size_t core = part; core >> core_bits == 0; core += parts) {
    const std::size_t other_core = reversed(core, core_bits);
    if (other_core < core) continue;
    for (std::size_t ends = 0; ends >> 2 * edge == 0; ++ends) {
      const std::size_t index = (ends >> edge << core_bits | core) << edge | (ends & ((1U << edge) - 1));
      const std::size_t other = reversed(index, bits);
      if (core != other_core || other >= index) swap(index, other);
    }
  }
}

// An index is (row, middle, lane), so the square at each middle changes places with that at its reverse.
template <class T, int Levels>
[[gnu::noinline]] void swap_squares(T* values, std::size_t rows, int levels, std::size_t part,
                                    std::size_t parts) {
  const std::size_t stride = std::size_t{1} << (levels - Levels);
  for (T* row = values; row != values + (rows << levels); row += std::size_t{1} << levels) {
    for_each_reversed_pair(
        levels - 2 * Levels, part, parts, [&](std::size_t middle, std::size_t other) MODULI_INLINED {
          const Square<T, Levels> first(row + (middle << Levels), stride);
          if (other != middle) {
            store_all<1 << Levels>(row + (middle << Levels), stride,
                                   Square<T, Levels>(row + (other << Levels), stride).rows);
          }
          store_all<1 << Levels>(row + (other << Levels), stride, first.rows);
        });
  }
}

template <class T>
inline constexpr int widest = sizeof(T) == 16 ? 0 : std::countr_zero(unsigned{Lanes<T>::count});

/// In the widest vectors that fit what is left.
template <int Levels, class T>
MODULI_INLINE void swap_words(T* a, T* b, std::size_t count) {
  using Words = Vector<T, 1 << Levels>;
  for (; count >> Levels != 0; count -= 1 << Levels, a += 1 << Levels, b += 1 << Levels) {
    const auto first = load<Words>(a);
    store(a, load<Words>(b));
    store(b, first);
  }
  if constexpr (Levels > 0) swap_words<Levels - 1>(a, b, count);
}

/// In the largest squares that fit, and then the two edges that they leave.
template <int Levels, class T>
[[gnu::noinline]] void transpose_squares(T* out, std::size_t out_pitch, const T* in, std::size_t pitch,
                                         std::size_t rows, std::size_t columns) {
  constexpr int side = 1 << Levels;
  const std::size_t height = rows / side * side;
  const std::size_t width = columns / side * side;
  for (std::size_t i = 0; i < height && width > 0; i += side) {
    for (std::size_t j = 0; j < width; j += side) {
      Square<T, Levels> square;
      for_each_address<side>(opaque(in + i * pitch + j), pitch, [&](int row, const T* at) MODULI_INLINED {
        square.rows[reversed(row, Levels)] = load<Vector<T, side>>(at);
      });
      square.turn();
      for_each_address<side>(opaque(out + j * out_pitch + i), out_pitch, [&](int row, T* at) MODULI_INLINED {
        store(at, square.rows[reversed(row, Levels)]);
      });
    }
  }
  if constexpr (Levels > 0) {
    if (width < columns)
      transpose_squares<Levels - 1>(out + width * out_pitch, out_pitch, in + width, pitch, rows,
                                    columns - width);
    if (height < rows && width > 0)
      transpose_squares<Levels - 1>(out + height, out_pitch, in + height * pitch, pitch, rows - height,
                                    width);
  }
}

// Words pass through arrays of this many, which lets the output overlap the input.
constexpr std::size_t run = 32;

}  // namespace

template <class T>
void reverse_bits(T* values, std::size_t rows, int levels, std::size_t width, std::size_t part,
                  std::size_t parts) {
  if (levels < 2) return;
  if (width > 1) {
    for (T* row = values; row != values + (rows * width << levels); row += width << levels) {
      for_each_reversed_pair(levels, part, parts, [&](std::size_t line, std::size_t other) MODULI_INLINED {
        swap_words<widest<T>>(row + line * width, row + other * width, width);
      });
    }
    return;
  }
  const int chosen = levels / 2 < widest<T> ? levels / 2 : widest<T>;
  unrolled<widest<T> + 1>([&](auto side) MODULI_INLINED {
    if (side == chosen) swap_squares<T, side>(values, rows, levels, part, parts);
  });
}

template <class T>
void transpose(T* out, std::size_t out_pitch, const T* in, std::size_t pitch, std::size_t rows,
               std::size_t columns) {
  transpose_squares<widest<T>>(out, out_pitch, in, pitch, rows, columns);
}

template <class Short, class Long>
void narrow(Short* out, const Long* words, std::size_t count, Short prime) {
  std::size_t done = 0;
  for (; done + run <= count; done += run) {
    Short shortened[run];
    Long bits = 0;
    for (std::size_t i = 0; i < run; ++i) bits |= words[done + i];
    if (bits >> detail::width<Short> == 0) {
      for (std::size_t i = 0; i < run; ++i) shortened[i] = static_cast<Short>(words[done + i]);
    } else {
      for (std::size_t i = 0; i < run; ++i) shortened[i] = static_cast<Short>(words[done + i] % prime);
    }
    __builtin_memcpy(out + done, shortened, sizeof shortened);
  }
  for (; done < count; ++done) {
    const Long word = words[done];
    store(out + done, static_cast<Short>(word >> detail::width<Short> == 0 ? word : word % prime));
  }
}

template <class Short, class Long>
void widen(Long* out, const Short* words, std::size_t count) {
  for (; count % run != 0; --count) out[count - 1] = load<Short>(words + count - 1);
  for (; count > 0; count -= run) {
    Short shortened[run];
    __builtin_memcpy(shortened, words + count - run, sizeof shortened);
    for (std::size_t i = 0; i < run; ++i) out[count - run + i] = shortened[i];
  }
}

using std::size_t, std::uint32_t, std::uint64_t;
template void reverse_bits(uint32_t*, size_t, int, size_t, size_t, size_t);
template void reverse_bits(uint64_t*, size_t, int, size_t, size_t, size_t);
template void reverse_bits(u128*, size_t, int, size_t, size_t, size_t);
template void transpose(uint32_t*, size_t, const uint32_t*, size_t, size_t, size_t);
template void transpose(uint64_t*, size_t, const uint64_t*, size_t, size_t, size_t);
template void transpose(u128*, size_t, const u128*, size_t, size_t, size_t);
template void narrow(uint32_t*, const uint64_t*, size_t, uint32_t);
template void narrow(uint32_t*, const u128*, size_t, uint32_t);
template void narrow(uint64_t*, const u128*, size_t, uint64_t);
template void widen(uint64_t*, const uint32_t*, size_t);
template void widen(u128*, const uint32_t*, size_t);
template void widen(u128*, const uint64_t*, size_t);

}  // namespace moduli::MODULI_ISA
