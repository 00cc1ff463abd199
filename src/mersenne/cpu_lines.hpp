// The line pass: the inner stages, the products, and back.
#pragma once

#include "mersenne/cpu_stages.hpp"

namespace moduli::MODULI_ISA::mersenne {
namespace {

// The lines of one pair group and prime, in the scratch as [point][own or mirror].
class Lines {
 public:
  Lines(const Job& job, const LineTask& what, uint32_t task, Points* scratch)
      : job_(job), what_(what), task_(task), scratch_(scratch), groups_(job.plan.shape.columns() / lanes) {}

  // Between the columns, where lanes are places in a line, and the scratch, where they are lines.
  template <Direction D>
  void exchange() const {
    const LinePair* pairs = job_.plan.pairs + size_t{task_ / primes} * lanes;
    const size_t pitch = 2 * groups_;
    for (size_t group = 0; group < groups_; ++group) {
      Points* column = column_of(job_, group, static_cast<int>(task_ % primes));
      Points* points = scratch_ + 2 * group;
      MODULI_UNROLL
      for (int part = 0; part < 4; ++part) {
        const bool mirror = part >= 2;
        const auto in_column = [&](int lane) -> Word& {
          Points& point = column[mirror ? pairs[lane].mirror : pairs[lane].own];
          return (part % 2 == 0) != mirror ? point.re : point.im;  // A mirror's parts are exchanged.
        };
        const auto in_scratch = [&](int lane) -> Word& {
          Points& point = points[lane * pitch + part / 2];
          return part % 2 == 0 ? point.re : point.im;
        };
        Word square[lanes];
        MODULI_UNROLL
        for (int l = 0; l < lanes; ++l) square[l] = D == Direction::forward ? in_column(l) : in_scratch(l);
        transpose(square);
        MODULI_UNROLL
        for (int l = 0; l < lanes; ++l) (D == Direction::forward ? in_scratch(l) : in_column(l)) = square[l];
      }
    }
  }

  template <Direction D>
  void run(int level, Blocks blocks) const {
    const Shape& shape = job_.plan.shape;
    if (level == shape.line.count) {
      if (D == Direction::inverse) return;
      with_product(what_.product, [&](auto product) { leaves<product>(blocks); });
      return;
    }
    const Stage& stage = shape.line.at[level];
    const auto* powers = reinterpret_cast<const Twiddle<Field>*>(job_.plan.line_twiddles) +
                         table_index() * shape.line_twiddles + stage.first_twiddle;
    with_radix<MODULI_LINE_RADICES>(stage.radix, [&](auto radix) {
      run_stage<D, radix>(constants(), scratch_, size_t{2} * stage.stride, blocks, powers);
    });
  }

 private:
  [[nodiscard]] const PrimeConstants<System>& constants() const {
    return job_.plan.constants[task_ % primes];
  }
  [[nodiscard]] size_t table_index() const {
    return size_t{task_ % primes} * job_.plan.pair_groups + task_ / primes;
  }

  // In several short loops: as one, the leaves overflow the processor's cache of decoded instructions.
  template <Product P>
  [[gnu::noinline]] void leaves(Blocks blocks) const {
    constexpr uint32_t batch = 4;
    const Field f(constants());
    const Points* seeds = reinterpret_cast<const Points*>(job_.plan.leaf_seeds) +
                          table_index() * (job_.plan.shape.line.points / leaf_radix);
    for (size_t first = blocks.first, end = first + blocks.count; first < end; first += batch) {
      const auto count = static_cast<uint32_t>(end - first < batch ? end - first : batch);
      Points* data = scratch_ + first * leaf_radix * 2;
      Twiddle<Field> powers[batch * (leaf_radix - 1)];
      Twiddle<Field> odd_roots[batch];
#pragma GCC unroll 1
      for (size_t i = 0; i < count; ++i) {
        leaf_twiddles(f, seeds[first + i], powers + i * (leaf_radix - 1), odd_roots[i]);
      }
      const Twiddle<Field>* table = powers;
      run_stage<Direction::forward, leaf_radix>(constants(), data, 2, {0, count}, table);
#pragma GCC unroll 1
      for (size_t half = 0; half < size_t{2} * count; ++half) {
        if (job_.prefetch) prefetch_next_task((2 * first + half) * 4);
        Points* at = data + half / 2 * leaf_radix * 2 + half % 2 * 2;
        Operand<Points> operand{static_cast<Points*>(what_.by), static_cast<const Points*>(what_.minus), 2};
        if constexpr (P != Product::square) {
          operand = operand.moved(size_t{2} * task_ * job_.plan.shape.line.points +
                                  (2 * first + half) * leaf_radix);
        }
        four_leaves<P>(f, at, at + 1, 4,
                       half % 2 == 0 ? powers[half / 2 * (leaf_radix - 1)] : odd_roots[half / 2], operand);
      }
      if constexpr (P != Product::keep)
        run_stage<Direction::inverse, leaf_radix>(constants(), data, 2, {0, count}, table);
    }
  }

  // Four of the next task's points a side, for four of this one's that are multiplied.
  MODULI_INLINE void prefetch_next_task(size_t first) const {
    const uint32_t next = task_ + 1;
    if (next == job_.plan.pair_groups * primes) return;
    for (size_t i = first; i < first + 4; ++i) {
      const Points* column = column_of(job_, i / lanes, static_cast<int>(next % primes));
      const LinePair pair = job_.plan.pairs[size_t{next / primes} * lanes + i % lanes];
      prefetch(column + pair.own);
      prefetch(column + pair.mirror);
    }
  }

  const Job& job_;
  const LineTask& what_;
  uint32_t task_;
  Points* scratch_;
  size_t groups_;
};

void multiply_lines(const Job& job, const LineTask& what, uint32_t task, void* scratch) {
  const Lines lines(job, what, task, static_cast<Points*>(scratch));
  const bool returns = what.product != Product::keep;
  lines.exchange<Direction::forward>();
  walk(
      job.plan.shape.line, 2, 0, {0, 1},
      [&lines](int level, Blocks blocks) { lines.run<Direction::forward>(level, blocks); },
      [&lines, returns](int level, Blocks blocks) {
        if (returns) lines.run<Direction::inverse>(level, blocks);
      });
  if (returns) lines.exchange<Direction::inverse>();
}

}  // namespace
}  // namespace moduli::MODULI_ISA::mersenne
