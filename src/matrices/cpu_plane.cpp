// One plane's product, on the multiply-add units.
#include "matrices/planes.hpp"
#include "moduli/core/exact_doubles.hpp"
#include "platform/shuffles.hpp"

namespace moduli::MODULI_ISA {

#if defined(__AVX512IFMA__)
void multiply_plane(const detail::cpu::PlaneProduct& product) { avx512f::multiply_plane(product); }
#else
namespace {

using detail::cpu::Limb;
using detail::cpu::max_depth;
using detail::cpu::PlaneProduct;
using std::size_t;

#if MODULI_HAS_VECTORS
constexpr int lanes = vector_bytes / 8;
MODULI_INLINE F64s multiply_add(F64s a, F64s b, F64s c) { return fused_multiply_add(a, b, c); }
#else
constexpr int lanes = 2;  // Every 64-bit processor has these.
template <class V>
MODULI_INLINE V multiply_add(V a, V b, V c) {
  return a * b + c;
}
#endif
using Reals = Vector<double, lanes>;
using Sums = Vector<std::int64_t, lanes>;

// A tile's sums fill three quarters of the registers.
constexpr int tile_rows = lanes == 8 ? 8 : 4;
constexpr int tile_vectors = 3;
constexpr size_t tile_columns = size_t{tile_vectors} * lanes;
// Rows a power of two apart would share their places in the cache.
constexpr size_t a_pitch = max_depth + 8;

template <class T>
MODULI_INLINE void take_limbs(const T* residues, size_t count, Limb limb, double* limbs) {
  for (size_t i = 0; i < count; ++i) {
    const std::uint64_t own = static_cast<std::uint64_t>(residues[i] >> limb.shift) & limb.mask;
    const std::uint64_t other = static_cast<std::uint64_t>(residues[i] >> limb.other_shift) & limb.other_mask;
    // In the rounder's low bits, since not every set converts 64-bit integers.
    limbs[i] =
        __builtin_bit_cast(double, own - other + (detail::rounder_bits - limb.constant)) - detail::rounder;
  }
}

template <int Vectors>
[[gnu::noinline]] void multiply_tile(const double* a, const double* b, size_t depth, std::int64_t* sums,
                                     size_t pitch, bool first) {
  Reals totals[tile_rows][Vectors];
  unrolled<tile_rows * Vectors>([&](auto i) MODULI_INLINED {
    totals[i / Vectors][i % Vectors] = Reals{};
    __builtin_prefetch(sums + i / Vectors * pitch + i % Vectors * lanes, 1, 2);
  });
  for (const double* end = a + depth; a != end; ++a, b += tile_columns) {
    Reals row[Vectors];
    unrolled<Vectors>([&](auto j) MODULI_INLINED { row[j] = load<Reals>(b + j * lanes); });
    unrolled<tile_rows * Vectors>([&](auto i) MODULI_INLINED {
      Reals& total = totals[i / Vectors][i % Vectors];
      total = multiply_add(a[i / Vectors * a_pitch] - Reals{}, row[i % Vectors], total);
    });
  }
  unrolled<tile_rows * Vectors>([&](auto i) MODULI_INLINED {
    std::int64_t* place = sums + i / Vectors * pitch + i % Vectors * lanes;
    const Sums total = __builtin_convertvector(totals[i / Vectors][i % Vectors], Sums);
    store(place, first ? total : load<Sums>(place) + total);
  });
}

template <class T>
void multiply(const PlaneProduct product) {
  const size_t depth = product.depth;
  const size_t columns = product.columns;
  for (size_t k = 0; k < depth; ++k) {
    const T* row = static_cast<const T*>(product.b) + k * columns;
    size_t column = 0;
    for (; column + tile_columns <= columns; column += tile_columns) {
      take_limbs(row + column, tile_columns, product.b_limb,
                 product.room + column * depth + k * tile_columns);
    }
    if (column == columns) continue;
    double* last = product.room + column * depth + k * tile_columns;
    __builtin_memset(last, 0, tile_columns * sizeof(double));
    take_limbs(row + column, columns - column, product.b_limb, last);
  }

  alignas(64) double a[tile_rows * a_pitch];
  for (size_t row = 0; row < product.rows; row += tile_rows) {
    for (size_t i = 0; i < tile_rows; ++i) {
      const size_t source = row + i < product.rows ? row + i : row;
      take_limbs(static_cast<const T*>(product.a) + source * depth, depth, product.a_limb, a + i * a_pitch);
    }
    for (size_t column = 0; column < columns; column += tile_columns) {
      const size_t left = columns - column;
      const auto tile = left > size_t{2} * lanes ? multiply_tile<3>
                        : left > lanes           ? multiply_tile<2>
                                                 : multiply_tile<1>;
      tile(a, product.room + column * depth, depth, product.sums + row * product.sums_pitch + column,
           product.sums_pitch, product.first);
    }
  }
}

}  // namespace

void multiply_plane(const PlaneProduct& product) {
  product.wide ? multiply<u128>(product) : multiply<std::uint64_t>(product);
}
#endif

}  // namespace moduli::MODULI_ISA
