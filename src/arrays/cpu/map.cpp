// Elementwise work on the CPU's threads.
#include <atomic>

#include "arrays/cpu/blocks.hpp"
#include "arrays/cpu/shares.hpp"

namespace moduli::detail::cpu {
namespace {

std::size_t map_range(const MapJob& job, const Kernel& kernel, Isa set, std::size_t first, std::size_t end) {
  const Cutter cutter(job.space, kernel, set);
  const int operands = operands_of(job.op);
  const std::span inputs(job.operands, operands);
  const bool streams = is_light(job.op) && cutter.needs_no_room({&job.moduli, 1}) &&
                       cutter.needs_no_room(inputs) && cutter.is_in_place(job.out);
  BlockBuffer buffers[5];
  Block block;
  block.one_modulus = cutter.repeats(job.moduli);
  block.job = &job;
  block.operands[1] = block.out = {};
  while (first < end) {
    const std::size_t count = streams ? cutter.run_at(first, end, job.out) : cutter.size_at(first, end);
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

}  // namespace

std::size_t map(const MapJob& job) {
  const Isa set = isa();
  const std::size_t count = job.space.count;
  const Kernel kernel = kernel_for(job, count, set);
  const std::size_t share = share_of(job);
  if (count <= share) return map_range(job, kernel, set, 0, count);
  std::atomic<std::size_t> first_failure = no_failure;
  const std::span tiled(job.operands, is_light(job.op) ? operands_of(job.op) : 0);
  share_out(job.space, tiled, share, [&](std::size_t first, std::size_t end) {
    std::size_t known = first_failure.load(std::memory_order_relaxed);
    if (known < first) return;
    const std::size_t failure = map_range(job, kernel, set, first, end);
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
