// Sums and products on the CPU's threads, with the elementwise kernels.
#include "arrays/cpu/blocks.hpp"
#include "platform/threads.hpp"

namespace moduli::detail::cpu {
namespace {

// Terms enough to pay for waking a thread.
constexpr std::size_t share = 65536;
// So many outputs at a time keep their cache lines from one term to the next.
constexpr std::size_t outputs_at_once = 512;

/// Whether the lanes take one output's terms, and not a term of each of several outputs.
bool lanes_take_terms(const FoldJob& job) {
  return job.terms.count >= 2 * max_granule &&
         (job.terms_are_nearer() || job.outputs.space.count < max_granule);
}

std::size_t outputs_of_a_task(const FoldJob& job) {
  const std::size_t filling = std::max<std::size_t>(share / job.terms.count, 1);
  return lanes_take_terms(job) ? filling
                               : (filling + outputs_at_once - 1) / outputs_at_once * outputs_at_once;
}

std::size_t tasks_of_a_part(const FoldJob& job) {
  return (job.outputs.space.count - 1) / outputs_of_a_task(job) + 1;
}

class Folder {
 public:
  Folder(const FoldJob& job, std::size_t part, Isa set)
      : job_(job),
        map_(job.outputs),
        kernel_(kernel_for(map_, lanes_take_terms(job) ? job.terms.count : map_.space.count, set)),
        outputs_(map_.space, kernel_, set),
        terms_(job.terms, kernel_, set),
        factors_(operands_of(map_.op) - 1),
        first_term_(static_cast<std::size_t>(u128{job.terms.count} * part / job.parts)),
        end_term_(static_cast<std::size_t>(u128{job.terms.count} * (part + 1) / job.parts)),
        out_shift_(static_cast<std::ptrdiff_t>(part) * job.part_stride),
        neutral_(map_.op == Op::mul ? 1 : 0) {
    block_.job = &map_;
  }

  void across_outputs(std::size_t first, std::size_t end) {
    block_.operands[factors_] = block_.out = {&totals_, SIZE_MAX, false};
    block_.one_modulus = outputs_.repeats(map_.moduli);
    for (std::size_t count = 0; first < end; first += count) {
      count = outputs_.size_at(first, end, outputs_at_once);
      block_.count = outputs_.padded(count);
      block_.moduli = outputs_.read(map_.moduli, first, count, &moduli_);
      outputs_.fill(&totals_, 0, block_.count, &neutral_);
      for (std::size_t term = first_term_; term < end_term_; ++term) {
        for (int i = 0; i < factors_; ++i) {
          block_.operands[i] = outputs_.read(map_.operands[i], first, count, &buffers_[i],
                                             job_.along[i].offset(job_.terms, term));
        }
        run_block();
      }
      outputs_.write(&totals_, map_.out, first, count, out_shift_);
    }
  }

  template <class T>
  void along_terms(std::size_t first, std::size_t end) {
    // A total goes through memory, so a long run needs several granules of them in flight.
    const std::size_t totals = kernel_.granule * (end_term_ - first_term_ >= 4 * max_block ? 8 : 1);
    block_.operands[factors_] = block_.out = {&totals_, totals - 1, false};
    block_.one_modulus = true;
    std::optional<Modulus<T>> m;
    for (std::size_t output = first; output < end; ++output) {
      if (!m || !map_.moduli.flat || map_.moduli.strides[0] != 0) {
        block_.moduli = outputs_.read(map_.moduli, output, 1, &moduli_);
        T word;
        std::memcpy(&word, block_.moduli.data, sizeof word);
        m = modulus_of(word);
      }
      terms_.fill(&totals_, 0, totals, &neutral_);
      add_terms_of(output);
      T* const lanes = reinterpret_cast<T*>(&totals_);
      for (std::size_t half = totals / 2; half > 0; half /= 2) {
        for (std::size_t i = 0; i < half; ++i) {
          lanes[i] = map_.op == Op::mul ? m->mul(lanes[i], lanes[i + half])
                                        : add_reduced(lanes[i], lanes[i + half], m->value());
        }
      }
      outputs_.write(lanes, map_.out, output, 1, out_shift_);
    }
  }

  [[nodiscard]] int word_bytes() const { return kernel_.word_bytes; }

 private:
  void run_block() {
    kernel_.run(block_);
    if (++blocks_done_ % 1024 == 0) poll();
  }

  void add_terms_of(std::size_t output) {
    std::ptrdiff_t shifts[2] = {};
    for (int i = 0; i < factors_; ++i) shifts[i] = map_.operands[i].offset(map_.space, output);
    for (std::size_t term = first_term_, count = 0; term < end_term_; term += count) {
      count = terms_.size_at(term, end_term_);
      block_.count = terms_.padded(count);
      for (int i = 0; i < factors_; ++i)
        block_.operands[i] = terms_.read(job_.along[i], term, count, &buffers_[i], shifts[i]);
      if (count != block_.count) terms_.fill(&buffers_[0], count, block_.count, &neutral_);
      run_block();
    }
  }

  const FoldJob& job_;
  const MapJob& map_;
  Kernel kernel_;
  Cutter outputs_;
  Cutter terms_;
  int factors_;
  std::size_t first_term_;
  std::size_t end_term_;
  std::ptrdiff_t out_shift_;
  u128 neutral_;
  Block block_{};
  unsigned blocks_done_ = 0;
  BlockBuffer buffers_[2];
  BlockBuffer moduli_;
  BlockBuffer totals_;
};

}  // namespace

std::size_t parts_for(const FoldJob& job) {
  // Enough to balance the load.
  constexpr std::size_t enough_tasks = 64;
  const std::size_t most =
      job.terms.count * std::min(job.outputs.space.count, outputs_of_a_task(job)) / share;
  return std::max<std::size_t>(std::min({enough_tasks / tasks_of_a_part(job), most, job.terms.count / 64}),
                               1);
}

void fold(const FoldJob& job) {
  const Isa set = isa();
  const std::size_t outputs = outputs_of_a_task(job);
  const std::size_t tasks = tasks_of_a_part(job);
  parallel_for(tasks * job.parts, threads(), [&](std::size_t task, int /*worker*/) {
    Folder folder(job, task / tasks, set);
    const std::size_t first = task % tasks * outputs;
    const std::size_t end = std::min(first + outputs, job.outputs.space.count);
    if (!lanes_take_terms(job)) return folder.across_outputs(first, end);
    with_word(folder.word_bytes(), [&]<class T>(T /*word*/) { folder.along_terms<T>(first, end); });
  });
}

}  // namespace moduli::detail::cpu
