// What the GPU's engines share on the host: the device's limits, and how a transform is laid out on it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>

#include "mersenne/engine.hpp"
#include "mersenne/tables.hpp"
#include "platform/cuda.hpp"
#include "platform/memory.hpp"

namespace moduli::detail::weighted::cuda {

struct Gpu {
  Device device;
  std::size_t block_bytes;  // Of shared memory.
  std::uint32_t multiprocessors;
  bool crowded;  // Other threads are running tests of their own on it.

  template <class Kernel>
  void allow_all_shared_memory(Kernel* kernel) const {
    check(cudaFuncSetAttribute(reinterpret_cast<const void*>(kernel),
                               cudaFuncAttributeMaxDynamicSharedMemorySize, static_cast<int>(block_bytes)));
  }
};

/// Shared memory skips one row after every eight, so that the stage with stride 1 has no bank conflicts.
MODULI_FN constexpr std::uint32_t padded(std::uint32_t index, std::uint32_t row_shift) {
  return index + (index >> (row_shift + 3) << row_shift);
}

template <class System>
constexpr std::size_t tile_bytes(std::uint32_t rows, std::uint32_t shift) {
  return padded(rows << shift, shift) * System::primes * sizeof(Complex<typename System::Scalar>);
}

template <class System>
constexpr std::size_t line_bytes(std::uint32_t points) {
  return padded(points, 0) * 2 * sizeof(Complex<typename System::Scalar>);
}

template <class System>
inline constexpr bool is_exact = !std::is_same_v<System, Doubles>;

/// Leaves each thread the 80 or 128 registers that the leaves' sixteen points and seven twiddles need.
template <class System>
inline constexpr std::uint32_t most_threads = is_exact<System> ? 768 : 512;

/// On doubles, the root of the tree has any radix up to this.
inline constexpr std::uint32_t largest_root = 15;

/// Of a transform that spans many blocks.
struct Geometry {
  Shape shape;
  std::uint32_t tile_shift;
  std::uint32_t column_threads;  // For each prime.

  [[nodiscard]] std::uint32_t tiles() const { return shape.columns() >> tile_shift; }
};

#define MODULI_RESIDENT_LINES 16, 32, 64, 128

/// Of one that stays in a single block.
struct Residence {
  Shape shape;

  /// A carry leaves the warp after so many columns.
  static constexpr std::uint32_t group_columns = 16;
  /// For the plan and the script.
  static constexpr std::size_t fixed_bytes = 1536;

  /// The two lines that are their own mirrors need a spare each.
  [[nodiscard]] static MODULI_FN std::uint32_t places(const Shape& shape) {
    return padded(shape.points() + 2 * shape.line.points, 0);
  }
  [[nodiscard]] std::size_t shared_bytes() const {
    return fixed_bytes + places(shape) * sizeof(Complex<double>) +
           shape.points() / group_columns * sizeof(double);
  }
};

/// Exact digits lie in two planes, of each point's first and second words. The others are in order.
template <class System>
struct RestingDigits {
  typename System::SavedDigit* all;
  std::size_t points, columns;

  auto& operator()(std::uint32_t row, std::uint32_t word) const {
    return all[is_exact<System> ? word % 2 * points + row * columns + word / 2 : 2 * row * columns + word];
  }
};

/// Fills in the plan, whose tables are then in the result.
template <class System>
Buffer<std::byte> host_tables(Plan<System>& plan, std::span<const std::uint64_t> primes) {
  Buffer<std::byte> tables(place_tables(plan, 1, nullptr));
  place_tables(plan, 1, tables.data());
  fill_tables(plan, 1, primes);
  if constexpr (!is_exact<System>) {
    // This puts each phase in its double's low half, where a thread reads it as an integer.
    const auto bias = [](Weight<double, Doubles>* weights, std::uint32_t count) {
      for (std::uint32_t i = 0; i < count; ++i) weights[i].phase += 0x1p52;
    };
    for (auto* rows : plan.row_weights) bias(rows, plan.shape.rows());
    for (double* columns : plan.column_weights) {
      bias(reinterpret_cast<Weight<double, Doubles>*>(columns), 2 * plan.shape.columns());
    }
  }
  return tables;
}

// The device must be current.
std::unique_ptr<MersenneEngine> exact_engine(std::uint32_t exponent, const Modulated& length, const Gpu& gpu,
                                             const Geometry& geometry);
std::unique_ptr<MersenneEngine> doubles_engine(std::uint32_t exponent, const Modulated& length,
                                               const Gpu& gpu, const Geometry& geometry);
std::unique_ptr<MersenneEngine> resident_engine(std::uint32_t exponent, const Gpu& gpu,
                                                const Residence& residence);

}  // namespace moduli::detail::weighted::cuda
