// The floating functions on the CPU's threads.
#include "arrays/cpu/blocks.hpp"
#include "arrays/cpu/shares.hpp"
#include "ieee/kernels.hpp"
#include "platform/rounding.hpp"

namespace moduli::detail::cpu {
namespace {

void run_range(const RealJob& job, const RealKernel& kernel, Isa set, std::size_t first, std::size_t end) {
  const auto cutter_of = [&](int bytes) { return Cutter(job.space, {nullptr, kernel.granule, bytes}, set); };
  const std::span inputs(job.operands, operands_of(job.function));
  const std::span outputs(job.results, results_of(job.function));
  const Cutter cutter = cutter_of(job.real_bytes);
  const bool streams = cutter.needs_no_room(inputs) && std::ranges::all_of(outputs, [&](const Access& out) {
                         return cutter_of(out.element.bytes).is_in_place(out);
                       });
  BlockBuffer input_room[max_real_operands];
  BlockBuffer output_room[2];
  RealBlock block;
  while (first < end) {
    const std::size_t count = streams ? cutter.run_at(first, end, outputs[0]) : cutter.size_at(first, end);
    block.count = cutter.padded(count);
    for (std::size_t i = 0; i < inputs.size(); ++i)
      block.operands[i] = cutter.read(inputs[i], first, count, &input_room[i]);
    for (std::size_t i = 0; i < outputs.size(); ++i) {
      block.results[i] =
          cutter_of(outputs[i].element.bytes).place_for(outputs[i], first, count, &output_room[i]).data;
    }
    kernel.run(block);
    for (std::size_t i = 0; i < outputs.size(); ++i) {
      if (block.results[i] == &output_room[i])
        cutter_of(outputs[i].element.bytes).write(&output_room[i], outputs[i], first, count);
    }
    first += count;
  }
}

}  // namespace

void run(const RealJob& job) {
  // A granule of lanes costs about as much as so many single numbers.
  constexpr std::size_t few = 4;
  const Isa set = job.space.count < few ? Isa::scalar : isa();
  const RealKernel kernel = MODULI_DISPATCH(set, real_kernel(job.function, job.real_bytes));
  // Enough work to pay for waking a thread.
  const std::size_t share = (job.function <= RealFunction::delta_phi ? 1 << 19 : 1 << 18) / job.real_bytes;
  const auto range = [&](std::size_t first, std::size_t end) {
    const StandardRounding rounding;
    run_range(job, kernel, set, first, end);
  };
  if (job.space.count <= share) return range(0, job.space.count);
  share_out(job.space, std::span(job.operands, operands_of(job.function)), share, range);
}

}  // namespace moduli::detail::cpu
