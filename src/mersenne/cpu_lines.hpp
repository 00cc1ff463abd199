// The line pass: the inner stages, the products, and back.
#pragma once

#include "mersenne/cpu_stages.hpp"

namespace moduli::MODULI_ISA::mersenne {
namespace {

MODULI_INLINE Word& part_of(Points& point, bool real) { return real ? point.re : point.im; }

// Of radix R, on every point.
template <Direction D, int R, int Count>
MODULI_INLINE void butterflies(const Field& f, Points (&x)[Count], const Twiddle<Field>* powers) {
  MODULI_UNROLL
  for (int first = 0; first < Count / R; ++first) {
    Points y[R];
    MODULI_UNROLL
    for (int k = 0; k < R; ++k) copy(y[k], x[first + k * (Count / R)]);
    step<D>(f, y, powers);
    MODULI_UNROLL
    for (int k = 0; k < R; ++k) copy(x[first + k * (Count / R)], y[k]);
  }
}

// The lines of one pair group and prime, in the scratch as [point][own or mirror].
class Lines {
 public:
  Lines(const Job& job, const LineTask& what, uint32_t task, Points* scratch)
      : job_(job), what_(what), task_(task), scratch_(scratch), groups_(job.plan.shape.columns() / lanes) {
    const uint32_t next = task + 1;
    if (!job.prefetch || next == job.plan.pair_groups * primes) return;
    next_.at = reinterpret_cast<const char*>(column_of(job, 0, static_cast<int>(next % primes)));
    next_.pitch = primes * job.column_pitch * sizeof(Points);
    next_.end = next_.at + groups_ * next_.pitch;
    find_rows(next, next_.offsets);
    const auto bytes = [](const auto* first, size_t count) {
      return NextTask::Run{reinterpret_cast<const char*>(first),
                           reinterpret_cast<const char*>(first + count)};
    };
    next_.tables[0] = bytes(line_twiddles(next), job.plan.shape.line_twiddles);
    next_.tables[1] = bytes(leaf_seeds(next), job.plan.shape.line.points / leaf_radix);
  }

  // The first stage. On one side of it are the columns, where lanes are places in a line, and on the other
  // the scratch, where they are lines. A column group's lanes are just the points of some of its butterflies.
  template <Direction D, int R>
  [[gnu::noinline]] void first_stage() const {
    constexpr int together = R > lanes ? R / lanes : 1;  // Column groups
    constexpr int points = together * lanes;
    const Field f(constants());
    const size_t spacing = groups_ / together;
    const size_t group_pitch = primes * job_.column_pitch;
    const Twiddle<Field>* powers = line_twiddles(task_);
    Points* column = column_of(job_, 0, static_cast<int>(task_ % primes));
    size_t offsets[2 * lanes];
    find_rows(task_, offsets);
    const auto side = [&](auto mirror, Points* columns, Points* scratch) __attribute__((always_inline)) {
      asm volatile("" : "+r"(powers), "+m"(offsets));  // As in run_stage.
      next_.step();
      Points x[points];
      const auto in_column = [&](int group, int lane) -> Points& {
        return *reinterpret_cast<Points*>(reinterpret_cast<char*>(columns + group * spacing * group_pitch) +
                                          offsets[mirror * lanes + lane]);
      };
      if constexpr (D == Direction::inverse) {
        MODULI_UNROLL
        for (int k = 0; k < points; ++k) fetch(x[k], scratch[2 * k * spacing]);
        butterflies<D, R>(f, x, powers);
      }
      MODULI_UNROLL
      for (int part = 0; part < 2 * together; ++part) {
        const int group = part / 2;
        const bool real = part % 2 == 0;
        const auto own = [&](int lane) -> Word& { return part_of(x[lane * together + group], real); };
        // A mirror's parts are exchanged.
        const auto other = [&](int lane) -> Word& { return part_of(in_column(group, lane), real != mirror); };
        Word square[lanes];
        MODULI_UNROLL
        for (int l = 0; l < lanes; ++l) square[l] = D == Direction::forward ? other(l) : own(l);
        transpose(square);
        MODULI_UNROLL
        for (int l = 0; l < lanes; ++l) (D == Direction::forward ? own(l) : other(l)) = square[l];
      }
      if constexpr (D == Direction::forward) {
        butterflies<D, R>(f, x, powers);
        MODULI_UNROLL
        for (int k = 0; k < points; ++k) copy(scratch[2 * k * spacing], x[k]);
      }
    };
    for (size_t i = 0; i < spacing; ++i) side(std::false_type{}, column + i * group_pitch, scratch_ + 2 * i);
    for (size_t i = 0; i < spacing; ++i)
      side(std::true_type{}, column + i * group_pitch, scratch_ + 2 * i + 1);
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
    const Twiddle<Field>* powers = line_twiddles(task_) + stage.first_twiddle;
    with_radix<MODULI_LINE_RADICES>(stage.radix, [&](auto radix) {
      if (level == 0) return first_stage<D, radix>();
      run_stage<D, radix>(constants(), scratch_, size_t{2} * stage.stride, blocks, powers, next_);
    });
  }

 private:
  [[nodiscard]] const PrimeConstants<System>& constants() const {
    return job_.plan.constants[task_ % primes];
  }
  [[nodiscard]] size_t table_index(uint32_t task) const {
    return size_t{task % primes} * job_.plan.pair_groups + task / primes;
  }
  [[nodiscard]] const Twiddle<Field>* line_twiddles(uint32_t task) const {
    return reinterpret_cast<const Twiddle<Field>*>(job_.plan.line_twiddles) +
           table_index(task) * job_.plan.shape.line_twiddles;
  }
  [[nodiscard]] const Points* leaf_seeds(uint32_t task) const {
    return reinterpret_cast<const Points*>(job_.plan.leaf_seeds) +
           table_index(task) * (job_.plan.shape.line.points / leaf_radix);
  }

  // In bytes within a column: the own lines' rows, and then their mirrors'.
  void find_rows(uint32_t task, size_t (&offsets)[2 * lanes]) const {
    const LinePair* pairs = job_.plan.pairs + size_t{task / primes} * lanes;
    for (int lane = 0; lane < lanes; ++lane) {
      offsets[lane] = pairs[lane].own * sizeof(Points);
      offsets[lanes + lane] = pairs[lane].mirror * sizeof(Points);
    }
  }

  // In several short loops: as one, the leaves overflow the processor's cache of decoded instructions.
  template <Product P>
  [[gnu::noinline]] void leaves(Blocks blocks) const {
    constexpr uint32_t batch = 4;
    const Field f(constants());
    const Points* seeds = leaf_seeds(task_);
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
      run_stage<Direction::forward, leaf_radix>(constants(), data, 2, {0, count}, table, next_);
#pragma GCC unroll 1
      for (size_t half = 0; half < size_t{2} * count; ++half) {
        next_.step();
        next_.step();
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
        run_stage<Direction::inverse, leaf_radix>(constants(), data, 2, {0, count}, table, next_);
    }
  }

  const Job& job_;
  const LineTask& what_;
  uint32_t task_;
  Points* scratch_;
  size_t groups_;
  mutable NextTask next_;
};

inline void multiply_lines(const Job& job, const LineTask& what, uint32_t task, void* scratch) {
  const Lines lines(job, what, task, static_cast<Points*>(scratch));
  const bool returns = what.product != Product::keep;
  walk(
      job.plan.shape.line, 2, 0, {0, 1},
      [&lines](int level, Blocks blocks) { lines.run<Direction::forward>(level, blocks); },
      [&lines, returns](int level, Blocks blocks) {
        if (returns) lines.run<Direction::inverse>(level, blocks);
      });
}

}  // namespace
}  // namespace moduli::MODULI_ISA::mersenne
