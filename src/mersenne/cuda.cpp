// Chooses how a transform is laid out on a GPU.
#include "mersenne/cuda.hpp"

#include <algorithm>
#include <bit>

#include "moduli/core/weighted/field31.hpp"
#include "platform/threads.hpp"

namespace moduli::detail::weighted {
namespace cuda {
namespace {

using std::uint32_t;

constexpr uint32_t shortest_line = cuda_rules(mersenne::Engine::exact).shortest_line;
constexpr uint32_t longest_line = 4096;

// Up to here one block alone is through a squaring before two kernels have been launched.
constexpr uint32_t most_points_for_one_block = 2048;

Gpu describe(Device device) {
  return {device, static_cast<std::size_t>(attribute(device, cudaDevAttrMaxSharedMemoryPerBlockOptin)),
          static_cast<uint32_t>(attribute(device, cudaDevAttrMultiProcessorCount)), SingleThreaded::here()};
}

// Lines a few times as long as columns. Past these limits one block fills a multiprocessor, which then idles
// at every barrier, and a middle stage costs less.
Shape exact_shape(uint32_t points, const Gpu& gpu) {
  constexpr uint32_t most_rows = 1024;
  for (uint32_t lines_per_row = 1;; lines_per_row *= 8) {
    uint32_t line = shortest_line;
    uint32_t rows = points / lines_per_row / line;
    for (; 2 * rows >= line && rows >= 32 && rows % 16 == 0; line *= 2, rows /= 2) {
      if (line == longest_line || line_bytes<Primes31>(2 * line) > gpu.block_bytes) break;
    }
    if (rows <= most_rows && tile_bytes<Primes31>(rows, 2) <= gpu.block_bytes) {
      return make_shape(rows, lines_per_row, line);
    }
  }
}

Geometry exact_geometry(uint32_t points, const Gpu& gpu) {
  Geometry geometry{exact_shape(points, gpu), 0, 0};
  const uint32_t rows = geometry.shape.rows();
  // Eight columns move memory better than four, given enough tiles and room for two. Cells must fill warps.
  const bool wide = geometry.shape.columns() / 4 > gpu.multiprocessors &&
                    2 * tile_bytes<Primes31>(rows, 3) <= gpu.block_bytes;
  geometry.tile_shift = wide || rows % 16 != 0 ? 3 : 2;
  // The blocks on a multiprocessor share the threads that its registers allow, up to one for each cell.
  const auto fitting =
      static_cast<uint32_t>(gpu.block_bytes / tile_bytes<Primes31>(rows, geometry.tile_shift));
  const uint32_t blocks =
      std::min({std::bit_floor(fitting), std::bit_ceil(geometry.tiles() / gpu.multiprocessors + 1), 4U});
  const uint32_t cells = rows << (geometry.tile_shift - 1);
  geometry.column_threads =
      std::min(most_threads<Primes31> / Primes31::primes / blocks, (cells / Primes31::primes + 31) / 32 * 32);
  return geometry;
}

// The largest radix up to `most` that has all of the odd part, or else that part. It leaves a stage of
// radix 8.
uint32_t root_of(uint32_t rows, uint32_t most = largest_root) {
  uint32_t root = rows / 8;
  while (root > most && root % 2 == 0) root /= 2;
  return root;
}

// A column kernel has a thread for each butterfly of its root.
Geometry doubles_geometry(uint32_t points, const Gpu& gpu) {
  constexpr uint32_t tile_shift = 2;
  constexpr uint32_t filling_line = 512;  // Gives a tile to each multiprocessor of a large GPU.
  constexpr uint32_t most_rows = 1024;    // Two such tiles share a multiprocessor.
  constexpr uint32_t few_rows = 256;      // These wait for their longest chain, which a small root shortens.
  for (uint32_t lines_per_row = 1;; lines_per_row *= 8) {
    uint32_t line = shortest_line;
    uint32_t rows = points / lines_per_row / line;
    const auto is_too_tall = [&] {
      return rows > most_rows || tile_bytes<Doubles>(rows, tile_shift) > gpu.block_bytes;
    };
    for (; (is_too_tall() || (line < filling_line && rows >= 64)) && rows % 16 == 0; line *= 2, rows /= 2) {
      if (line == longest_line || line_bytes<Doubles>(2 * line) > gpu.block_bytes) break;
    }
    const uint32_t root = root_of(rows, rows <= few_rows ? 7 : largest_root);
    const uint32_t threads = rows / root << tile_shift;
    if (threads <= most_threads<Doubles> && tile_bytes<Doubles>(rows, tile_shift) <= gpu.block_bytes) {
      return {make_shape(rows, lines_per_row, line, SmallRadix::first, root), tile_shift, threads};
    }
  }
}

// A column has two stages there.
std::optional<Residence> residence(uint32_t points, const Gpu& gpu) {
  const uint32_t root = root_of(points / shortest_line);
  const uint32_t line = points / 8 / root;
  if (line > std::max<uint32_t>({MODULI_RESIDENT_LINES})) return std::nullopt;
  const Residence found{make_shape(8 * root, 1, line, SmallRadix::first, root)};
  return found.shared_bytes() <= gpu.block_bytes ? std::optional(found) : std::nullopt;
}

}  // namespace
}  // namespace cuda

mersenne::Engine quickest_cuda_engine(Device device) {
  return has_quick_doubles(device) ? mersenne::Engine::doubles : mersenne::Engine::exact;
}

bool is_resident(std::uint32_t exponent, Device device) {
  const auto length = quickest_length(cuda_rules(mersenne::Engine::doubles), exponent);
  return length && cuda::residence(length->length.words / 2, cuda::describe(device));
}

std::unique_ptr<MersenneEngine> cuda_engine(std::uint32_t exponent, const Modulated& length, Device device) {
  const DeviceScope scope(device);
  const cuda::Gpu gpu = cuda::describe(device);
  const std::uint32_t points = length.length.words / 2;
  if (length.engine == mersenne::Engine::exact) {
    return exact_engine(exponent, length, gpu, cuda::exact_geometry(points, gpu));
  }
  if (gpu.crowded || points <= cuda::most_points_for_one_block) {
    if (const auto residence = cuda::residence(points, gpu))
      return resident_engine(exponent, gpu, *residence);
  }
  return doubles_engine(exponent, length, gpu, cuda::doubles_geometry(points, gpu));
}

}  // namespace moduli::detail::weighted
