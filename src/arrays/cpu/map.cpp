// Elementwise work on the CPU's threads.
#include <atomic>
#include <cstdlib>

#include "arrays/cpu/blocks.hpp"
#include "platform/threads.hpp"

namespace moduli::detail::cpu {
namespace {

constexpr std::size_t tile_columns = 256;

std::size_t map_range(const MapJob& job, const Kernel& kernel, Isa set, std::size_t first, std::size_t end) {
  const Cutter cutter(job.space, kernel, set);
  const int operands = operands_of(job.op);
  const auto needs_no_room = [&](const Access& access) {
    return cutter.repeats(access) || cutter.is_in_place(access);
  };
  const bool streams = is_light(job.op) && needs_no_room(job.moduli) && cutter.is_in_place(job.out) &&
                       std::all_of(job.operands, job.operands + operands, needs_no_room);
  BlockBuffer buffers[5];
  Block block;
  block.one_modulus = cutter.repeats(job.moduli);
  block.job = &job;
  block.operands[1] = block.out = {};
  while (first < end) {
    std::size_t count = cutter.size_at(first, end, streams ? SIZE_MAX : max_block);
    if (streams && count >= 2 * max_block) {
      // A store that crosses a cache line takes twice as long.
      const auto place = reinterpret_cast<std::uintptr_t>(job.out.data + job.out.offset(job.space, first));
      if (const std::size_t lead = (0 - place) % 64 / kernel.word_bytes; lead != 0) count = lead;
    }
    block.count = cutter.padded(count);
    for (int i = 0; i < operands; ++i)
      block.operands[i] = cutter.read(job.operands[i], first, count, &buffers[i]);
    block.moduli = cutter.read(job.moduli, first, block.one_modulus ? 0 : count, &buffers[3]);
    if (job.writes) block.out = cutter.place_for(job.out, first, count, &buffers[4]);
    if (const std::size_t failure = kernel.run(block); failure != no_failure) return first + failure;
    if (block.out.data == &buffers[4]) cutter.write(&buffers[4], job.out, first, count);
    first += count;
  }
  return no_failure;
}

/// Enough work to pay for waking a thread.
std::size_t share_of(const MapJob& job) {
  if (is_light(job.op)) return job.word_bytes() > 8 ? 4096 : 65536;
  return job.op == Op::invert ? 8 * max_block
                              : std::max(max_block / (job.limb_count + 1) & ~(max_granule - 1), max_granule);
}

/// Whether some array's neighbours in memory lie along the second axis, as in a transposed one.
bool crosses_rows(const MapJob& job) {
  const auto crosses = [](const Access& access) {
    return std::abs(access.strides[0]) >= 64 && std::abs(access.strides[1]) < 64;
  };
  return is_light(job.op) && job.space.axes > 1 && job.space.sizes[0] >= 2 * tile_columns &&
         std::any_of(job.operands, job.operands + operands_of(job.op), crosses);
}

/// A tile's rows share that array's cache lines.
void map_tiles(const MapJob& job, const Kernel& kernel, Isa set) {
  constexpr std::size_t tile_rows = 32;
  constexpr std::size_t task_columns = 8 * tile_columns;
  const std::size_t length = job.space.sizes[0];
  const std::size_t rows = job.space.count / length;
  const std::size_t across = (length + task_columns - 1) / task_columns;
  parallel_for((rows + tile_rows - 1) / tile_rows * across, threads(), [&](std::size_t task, int /*worker*/) {
    const std::size_t top = task / across * tile_rows;
    const std::size_t end = std::min(length, (task % across + 1) * task_columns);
    for (std::size_t column = task % across * task_columns; column < end; column += tile_columns) {
      for (std::size_t row = top; row < std::min(rows, top + tile_rows); ++row) {
        map_range(job, kernel, set, row * length + column,
                  row * length + std::min(end, column + tile_columns));
      }
    }
  });
}

}  // namespace

std::size_t map(const MapJob& job) {
  const Isa set = isa();
  const std::size_t count = job.space.count;
  const Kernel kernel = kernel_for(job, count, set);
  const std::size_t share = share_of(job);
  if (count <= share) return map_range(job, kernel, set, 0, count);
  if (crosses_rows(job)) {
    map_tiles(job, kernel, set);
    return no_failure;
  }
  std::atomic<std::size_t> first_failure = no_failure;
  parallel_for((count + share - 1) / share, threads(), [&](std::size_t task, int /*worker*/) {
    std::size_t known = first_failure.load(std::memory_order_relaxed);
    if (known < task * share) return;
    const std::size_t failure =
        map_range(job, kernel, set, task * share, std::min(count, (task + 1) * share));
    while (failure < known && !first_failure.compare_exchange_weak(known, failure)) {
    }
  });
  return first_failure;
}

ModuliSurvey survey(const Space& space, const Access& moduli) {
  return with_word(moduli.element.bytes, [&]<class T>(T bound) {
    const Isa set = isa();
    const Cutter cutter(space, {nullptr, 1, sizeof(T)}, set);
    const T positive = largest_positive<T>(moduli.element.is_signed);
    BlockBuffer buffer;
    for (std::size_t first = 0, count = 0; first < space.count; first += count) {
      count = cutter.size_at(first, space.count);
      const Words words = cutter.read(moduli, first, count, &buffer);
      const auto residue = [&](std::size_t i) {
        T word;
        std::memcpy(&word, static_cast<const T*>(words.data) + i, sizeof word);
        return word - 1;
      };
      T largest = 0;
      for (std::size_t i = 0; i < (words.mask == 0 ? 1 : count); ++i) largest = std::max(largest, residue(i));
      for (std::size_t i = 0; largest >= positive; ++i) {
        if (residue(i) >= positive) return ModuliSurvey{0, first + i};
      }
      bound = std::max(bound, largest);
    }
    return ModuliSurvey{bound, no_failure};
  });
}

}  // namespace moduli::detail::cpu
