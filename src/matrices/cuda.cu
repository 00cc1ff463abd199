// The blocked product on a GPU's matrix units, which multiply bytes.
//
// A first kernel reduces each operand, and lays out its bytes just as the units take them. Then a warp loads
// all the bytes of a few tiles and multiplies every pair, so it needs no shared memory to keep the units
// busy.
#include <array>

#include "arrays/cuda/elements.cuh"
#include "arrays/elementwise.hpp"
#include "matrices/product.hpp"

namespace moduli::detail::cuda {
namespace {

using std::size_t;
using std::uint32_t;

// One instruction multiplies 16 x 32 bytes by 32 x 8. A tile is 16 lines, of a's rows or b's columns.
constexpr int tile_lines = 16;
constexpr int tile_depth = 32;
constexpr int warp_threads = 32;
constexpr int block_warps = array_threads / warp_threads;
// 16 products of bytes, for each of so many terms, fit 32 bits.
constexpr size_t max_depth = 4096;

/// A batch of matrices, by lines: a's rows, b's columns, or the output's rows.
struct Lines {
  Access batch;
  size_t count;
  size_t length;
  std::ptrdiff_t stride;
  std::ptrdiff_t step;

  [[nodiscard]] __host__ __device__ size_t tiles() const { return (count + tile_lines - 1) / tile_lines; }
  [[nodiscard]] __host__ __device__ size_t steps() const { return (length + tile_depth - 1) / tile_depth; }
  [[nodiscard]] __device__ std::byte* at(std::byte* matrix, size_t line, size_t place) const {
    return matrix + static_cast<std::ptrdiff_t>(line) * stride + static_cast<std::ptrdiff_t>(place) * step;
  }
};

template <class T>
struct Batch {
  Grid grid;
  size_t first;
  Modulus<T> modulus;

  [[nodiscard]] __device__ std::byte* matrix(const Lines& lines) const {
    return lines.batch.data + grid.offset(lines.batch, first + blockIdx.z);
  }
};

/// Bytes lie as [matrix][tile][step][byte of the residue][thread], with four words for each thread.
template <class T>
struct PackPass {
  Batch<T> batch;
  Lines lines;
  bool for_columns;
  uint4* packed;
};

template <class T>
__device__ __noinline__ T reduce_element(Modulus<T> m, u128 bits, bool is_signed) {
  return is_signed ? m.reduce(static_cast<i128>(bits)) : m.reduce(bits);
}

template <class T, int Bytes>
__global__ void __launch_bounds__(array_threads) pack_kernel(const __grid_constant__ PackPass<T> pass) {
  const Lines& lines = pass.lines;
  const unsigned lane = threadIdx.x % warp_threads;
  const size_t step = blockIdx.x * block_warps + threadIdx.x / warp_threads;
  if (step >= lines.steps()) return;
  std::byte* const matrix = pass.batch.matrix(lines);
  const Modulus<T>& m = pass.batch.modulus;
  T x[16];
  with_type(lines.batch.element, [&]<class I>(I /*element*/) {
    I given[16];
    MODULI_UNROLL
    for (int i = 0; i < 16; ++i) {
      // The order of the words keeps together those that one instruction takes.
      const size_t line = blockIdx.y * tile_lines + lane / 4 + 8 * (pass.for_columns ? i / 8 : i / 4 % 2);
      const size_t place =
          step * tile_depth + lane % 4 * 4 + i % 4 + 16 * (pass.for_columns ? i / 4 % 2 : i / 8);
      given[i] =
          line < lines.count && place < lines.length ? element_at<I>(lines.at(matrix, line, place)) : 0;
    }
    const bool is_signed = lines.batch.element.is_signed;
    const u128 limit =
        m.max() < largest_positive<u128>(is_signed) ? m.max() : largest_positive<u128>(is_signed);
    MODULI_UNROLL
    for (int i = 0; i < 16; ++i) {
      const auto bits = static_cast<u128>(given[i]);
      x[i] = bits <= limit ? static_cast<T>(bits) : reduce_element(m, bits, is_signed);
    }
  });
  uint4* to = pass.packed +
              ((blockIdx.z * lines.tiles() + blockIdx.y) * lines.steps() + step) * Bytes * warp_threads +
              lane;
  MODULI_UNROLL
  for (int byte = 0; byte < Bytes; ++byte) {
    uint32_t words[4] = {};
    MODULI_UNROLL
    for (int i = 0; i < 16; ++i)
      words[i / 4] |= (static_cast<uint32_t>(x[i] >> 8 * byte) & 0xFF) << 8 * (i % 4);
    to[byte * warp_threads] = {words[0], words[1], words[2], words[3]};
  }
}

__device__ __forceinline__ void multiply_bytes(uint32_t (&sums)[4], const uint4& a, const uint2& b) {
#if __CUDA_ARCH__ >= 800
  asm("mma.sync.aligned.m16n8k32.row.col.s32.u8.u8.s32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, "
      "%1, %2, %3};"
      : "+r"(sums[0]), "+r"(sums[1]), "+r"(sums[2]), "+r"(sums[3])
      : "r"(a.x), "r"(a.y), "r"(a.z), "r"(a.w), "r"(b.x), "r"(b.y));
#else
  const auto quarter = [&](int half, uint32_t left, uint32_t right) {
    asm("mma.sync.aligned.m8n8k16.row.col.s32.u8.u8.s32 {%0, %1}, {%2}, {%3}, {%0, %1};"
        : "+r"(sums[2 * half]), "+r"(sums[2 * half + 1])
        : "r"(left), "r"(right));
  };
  quarter(0, a.x, b.x);
  quarter(1, a.y, b.x);
  quarter(0, a.z, b.y);
  quarter(1, a.w, b.y);
#endif
}

/// A warp's share of the output, in tiles of 16 rows and strips of 8 columns: about 120 sums for each thread.
template <int Bytes>
struct Share {
  static constexpr int tiles = Bytes <= 4 ? 2 : 1;
  static constexpr int strips = Bytes <= 2 ? 4 : Bytes <= 8 ? 2 : 1;
  static constexpr int warps_across = 4;
  static constexpr int block_rows = block_warps / warps_across * tiles * tile_lines;
  static constexpr int block_columns = warps_across * strips * 8;
};

enum class Keep { nothing, sum, difference };

template <class T>
struct ProductPass {
  Batch<T> batch;
  Lines out;
  const uint4* a;
  const uint4* b;
  int steps;
  Keep keep;
};

template <class T>
__device__ __noinline__ void store_result(const ProductPass<T>& pass, std::byte* place, T value) {
  with_type({pass.out.batch.element.bytes, false}, [&]<class I>(I /*element*/) {
    if (pass.keep == Keep::sum) value = pass.batch.modulus.add(element_at<I>(place), value);
    if (pass.keep == Keep::difference) value = pass.batch.modulus.sub(element_at<I>(place), value);
    set_element(place, static_cast<I>(value));
  });
}

template <class T>
__device__ __noinline__ T horner_step(const Modulus<T>& m, T value, T weight, std::uint64_t part) {
  return m.mul_add(value, weight, part);
}

template <class T, int Bytes>
__global__ void __launch_bounds__(array_threads) product_kernel(const __grid_constant__ ProductPass<T> pass) {
  using S = Share<Bytes>;
  constexpr int diagonals = 2 * Bytes - 1;
  const unsigned lane = threadIdx.x % warp_threads;
  const unsigned warp = threadIdx.x / warp_threads;
  const unsigned first_tile =
      (blockIdx.y * (block_warps / S::warps_across) + warp / S::warps_across) * S::tiles;
  const unsigned first_strip = (blockIdx.x * S::warps_across + warp % S::warps_across) * S::strips;
  const auto row_tiles = static_cast<unsigned>(pass.out.tiles());
  const auto column_tiles = static_cast<unsigned>((pass.out.length + tile_lines - 1) / tile_lines);
  if (first_tile >= row_tiles || first_strip / 2 >= column_tiles) return;

  // A share that hangs over the edge reads the last tile again.
  const auto start = [&](const uint4* packed, unsigned tile, unsigned tiles) {
    return packed + (size_t{blockIdx.z} * tiles + min(tile, tiles - 1)) * pass.steps * Bytes * warp_threads +
           lane;
  };
  const uint4* rows[S::tiles];
  const uint4* columns[(S::strips + 1) / 2];
  MODULI_UNROLL
  for (int i = 0; i < S::tiles; ++i) rows[i] = start(pass.a, first_tile + i, row_tiles);
  MODULI_UNROLL
  for (int j = 0; j < S::strips; j += 2) columns[j / 2] = start(pass.b, (first_strip + j) / 2, column_tiles);

  uint32_t sums[S::tiles][S::strips][diagonals][4] = {};
  for (int at = 0; at < pass.steps * Bytes * warp_threads; at += Bytes * warp_threads) {
    uint4 a[S::tiles][Bytes];
    MODULI_UNROLL
    for (int n = 0; n < S::tiles * Bytes; ++n)
      a[n / Bytes][n % Bytes] = __ldg(rows[n / Bytes] + at + n % Bytes * warp_threads);
    MODULI_UNROLL
    for (int n = 0; n < S::strips * Bytes; ++n) {
      const int j = n % S::strips;
      const int byte = n / S::strips;
      const uint4 both = __ldg(columns[j / 2] + at + byte * warp_threads);
      const bool second = (S::strips == 1 ? first_strip : j) % 2 != 0;
      const uint2 b = second ? uint2{both.z, both.w} : uint2{both.x, both.y};
      MODULI_UNROLL
      for (int k = 0; k < S::tiles * Bytes; ++k)
        multiply_bytes(sums[k / Bytes][j][k % Bytes + byte], a[k / Bytes][k % Bytes], b);
    }
  }

  std::byte* const matrix = pass.batch.matrix(pass.out);
  const Modulus<T>& m = pass.batch.modulus;
  const T word_weight = m.reduce(std::uint64_t{1} << 32);
  MODULI_UNROLL
  for (int n = 0; n < S::tiles * S::strips * 4; ++n) {
    const int i = n / 4 / S::strips;
    const int j = n / 4 % S::strips;
    // Four diagonals make a number of 57 bits, and Horner's rule joins those.
    T value = 0;
    MODULI_UNROLL
    for (int group = (diagonals - 1) / 4 * 4; group >= 0; group -= 4) {
      std::uint64_t part = 0;
      MODULI_UNROLL
      for (int d = group; d < group + 4 && d < diagonals; ++d)
        part += std::uint64_t{sums[i][j][d][n % 4]} << 8 * (d - group);
      value = horner_step(m, value, word_weight, part);
    }
    const size_t row = (first_tile + i) * tile_lines + lane / 4 + n % 4 / 2 * 8;
    const size_t column = (first_strip + j) * 8 + lane % 4 * 2 + n % 2;
    if (row < pass.out.count && column < pass.out.length)
      store_result(pass, pass.out.at(matrix, row, column), value);
  }
}

/// In panels, so that the packed bytes stay within a few times the L2 cache.
template <class T, int Bytes>
void multiply_panels(const Product& product, Device device, Stream stream) {
  constexpr size_t most_lines = 16384 / std::max(Bytes, 4);
  constexpr size_t batch_bytes = size_t{64} << 20;
  const View b_lines = product.b.swapped(-1, -2);
  const size_t rows = product.out.shape[-2].size;
  const size_t columns = product.out.shape[-1].size;
  const size_t depth = product.a.shape[-1].size;

  Shape sizes = product.out.shape;
  sizes.at(-1).size = sizes.at(-2).size = 1;
  Space space;
  std::array<Access, 3> accesses;
  lay_out(sizes, AxisOrder(sizes, nullptr), std::array{&product.a, &b_lines, &product.out}, space,
          std::array{&accesses[0], &accesses[1], &accesses[2]});
  const auto panel = [&](int which, const View& view, size_t line, size_t lines, size_t place,
                         size_t places) {
    Lines part{accesses[which], std::min(lines, view.shape[-2].size - line),
               std::min(places, view.shape[-1].size - place), view.shape[-2].stride, view.shape[-1].stride};
    part.batch.data +=
        static_cast<std::ptrdiff_t>(line) * part.stride + static_cast<std::ptrdiff_t>(place) * part.step;
    return part;
  };
  const auto words_of = [](const Lines& lines) {
    return lines.tiles() * lines.steps() * Bytes * warp_threads;
  };
  const size_t a_words = words_of(panel(0, product.a, 0, most_lines, 0, max_depth));
  const size_t b_words = words_of(panel(1, b_lines, 0, most_lines, 0, max_depth));
  const size_t at_once = std::clamp<size_t>(batch_bytes / sizeof(uint4) / (a_words + b_words), 1,
                                            std::min<size_t>(space.count, 65535));
  Site site(device, stream);
  auto* const a =
      reinterpret_cast<uint4*>(site.temporary({at_once * (a_words + b_words)}, Element::of<u128>()).data);
  uint4* const b = a + at_once * a_words;

  for (Batch<T> batch{space, 0, product.modulus.in_words<T>()}; batch.first < space.count;
       batch.first += at_once) {
    const auto launch = [&](auto kernel, size_t across, size_t down, const auto& pass) {
      kernel<<<dim3(across, down, std::min(at_once, space.count - batch.first)), array_threads, 0, stream>>>(
          pass);
      check(cudaGetLastError());
    };
    const auto pack = [&](const Lines& lines, bool for_columns, uint4* packed) {
      launch(pack_kernel<T, Bytes>, (lines.steps() - 1) / block_warps + 1, lines.tiles(),
             PackPass<T>{batch, lines, for_columns, packed});
      return static_cast<int>(lines.steps());
    };
    for (size_t k = 0; k < depth; k += max_depth) {
      const Keep keep = product.subtracts ? Keep::difference : k > 0 ? Keep::sum : Keep::nothing;
      for (size_t column = 0; column < columns; column += most_lines) {
        const int steps = pack(panel(1, b_lines, column, most_lines, k, max_depth), true, b);
        for (size_t row = 0; row < rows; row += most_lines) {
          pack(panel(0, product.a, row, most_lines, k, max_depth), false, a);
          const Lines out = panel(2, product.out, row, most_lines, column, most_lines);
          launch(product_kernel<T, Bytes>, (out.length - 1) / Share<Bytes>::block_columns + 1,
                 (out.count - 1) / Share<Bytes>::block_rows + 1,
                 ProductPass<T>{batch, out, a, b, steps, keep});
        }
      }
    }
  }
}

}  // namespace

void multiply(const Product& product, Device device, Stream stream) {
  const DeviceScope scope(device);
  const int bits = bit_length(product.modulus.max() | 1);
  if (bits <= 16) return multiply_panels<uint32_t, 2>(product, device, stream);
  if (bits <= 32) return multiply_panels<uint32_t, 4>(product, device, stream);
  if (bits <= 64) return multiply_panels<std::uint64_t, 8>(product, device, stream);
  multiply_panels<u128, 16>(product, device, stream);
}

}  // namespace moduli::detail::cuda
