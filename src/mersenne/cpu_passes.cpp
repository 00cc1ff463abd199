// How the points move through the CPU's caches. Every lane runs the same scalar transform: on its own
// column in a column pass, and on its own pair of lines in a line pass.
#include "mersenne/cpu_passes.hpp"

#include <cstring>

#include "mersenne/cpu_lanes.hpp"
#include "moduli/core/weighted/leaves.hpp"

namespace moduli::MODULI_ISA {
namespace mersenne {
namespace {

using namespace detail::weighted;  // NOLINT(google-build-using-namespace): all of it is used.
using std::size_t;
using std::uint32_t;

using System = Field::System;
using Word = Field::Word;
using Int = Field::Int;
using Points = Point<Field>;
using Job = CpuJob<System>;
constexpr int primes = System::primes;
constexpr int lanes = sizeof(Word) / sizeof(System::Scalar);

// Blocks up to this size go through all their remaining stages together, within the first-level cache.
constexpr size_t cached_points = 16384 / sizeof(Points);

struct Blocks {
  uint32_t first, count;
};

// `data` starts at block 0.
template <Direction D, int R, class Powers>
[[gnu::noinline]] void run_stage(const PrimeConstants<System>& constants, Points* data, size_t stride,
                                 Blocks blocks, Powers powers) {
  const Field f(constants);
  data += blocks.first * stride * R;
  if constexpr (std::is_pointer_v<Powers>) powers += size_t{blocks.first} * (R - 1);
  for (uint32_t block = 0; block < blocks.count; ++block, data += stride * R) {
    for (Points* at = data; at != data + stride; ++at) {
      // Otherwise the twiddles are hoisted out of the loop, only to be copied to the stack.
      if constexpr (std::is_pointer_v<Powers>) asm volatile("" : "+r"(powers));
      Points x[R];
      MODULI_UNROLL
      for (int k = 0; k < R; ++k) x[k] = {at[k * stride].re, at[k * stride].im};
      step<D>(f, x, powers);
      MODULI_UNROLL
      for (int k = 0; k < R; ++k) {
        at[k * stride].re = x[k].re;
        at[k * stride].im = x[k].im;
      }
    }
    if constexpr (std::is_pointer_v<Powers>) powers += R - 1;
  }
}

// Depth first: down(level, blocks), then all that lies below, then up(level, blocks).
template <class Down, class Up>
void walk(const Stages& stages, size_t width, int level, Blocks blocks, const Down& down, const Up& up) {
  down(level, blocks);
  if (level < stages.count) {
    const Stage& stage = stages.at[level];
    const Blocks children{blocks.first * stage.radix, blocks.count * stage.radix};
    const uint32_t together =
        width * stage.stride * children.count <= cached_points || level + 1 == stages.count ? children.count
                                                                                            : 1;
    for (uint32_t child = 0; child < children.count; child += together) {
      walk(stages, width, level + 1, {children.first + child, together}, down, up);
    }
  }
  up(level, blocks);
}

MODULI_INLINE Points* column_of(const Job& job, size_t group, int prime) {
  return static_cast<Points*>(job.data) + (group * primes + prime) * job.column_pitch;
}

MODULI_INLINE void prefetch(const Points* point) {
  for (size_t byte = 0; byte < sizeof(Points); byte += 64) {
    __builtin_prefetch(reinterpret_cast<const char*>(point) + byte, 0, 2);
  }
}

template <Direction D>
void transform_columns(const Job& job, uint32_t group) {
  const Plan<System>& plan = job.plan;
  const Stages& stages = plan.shape.column;
  for (int prime = 0; prime < primes; ++prime) {
    Points* data = column_of(job, group, prime);
    const auto run = [&](int level, Blocks blocks) {
      if (level == stages.count) return;
      const Stage& stage = stages.at[level];
      const auto with = [&](auto powers) {
        return [&, powers](auto radix) {
          run_stage<D, radix>(plan.constants[prime], data, stage.stride, blocks, powers);
        };
      };
      const auto* powers = plan.shared_twiddles + prime * plan.shape.shared_twiddles + stage.first_twiddle;
      if (level == 0) {
        with_radix<MODULI_ROOT_RADICES>(stage.radix, with(NoTwiddles{}));
      } else {
        with_radix<MODULI_COLUMN_RADICES>(stage.radix, with(powers));
      }
    };
    const auto skip = [](int /*level*/, Blocks /*blocks*/) {};
    if constexpr (D == Direction::forward) {
      walk(stages, 1, 0, {0, 1}, run, skip);
    } else {
      walk(stages, 1, 0, {0, 1}, skip, run);
    }
  }
}

// One column group's words, row by row.
class Words {
 public:
  MODULI_INLINE Words(const Job& job, uint32_t group)
      : Words(job, group, std::make_integer_sequence<int, primes>{}) {}

  MODULI_INLINE WordPlace<Field> place(uint32_t row, int word) const {
    return {sizes_, rows_[on_the_way_in][row], columns_[on_the_way_in][word]};
  }
  MODULI_INLINE Int load_digit(uint32_t row, int word) const {
    return load<Int>(data_ + word * pitch_ + row);
  }
  MODULI_INLINE void store_digit(uint32_t row, int word, Int digit) const {
    store(data_ + word * pitch_ + row, digit);
  }
  MODULI_INLINE LongInteger<Int> unweigh(uint32_t row, int word, const WordPlace<Field>& place) const {
    Word residues[primes];
    MODULI_UNROLL
    for (int i = 0; i < primes; ++i) residues[i] = part(i, row, word);
    return place.unweigh(fields_, residues, rows_[on_the_way_out][row], columns_[on_the_way_out][word]);
  }
  MODULI_INLINE void weigh(uint32_t row, int word, const WordPlace<Field>& place, Int digit) const {
    MODULI_UNROLL
    for (int i = 0; i < primes; ++i) {
      part(i, row, word) =
          place.weigh(fields_[i], i, digit, rows_[on_the_way_in][row], columns_[on_the_way_in][word]);
    }
  }

 private:
  using Columns = const WordPlace<Field>::Column*;

  template <int... Prime>
  MODULI_INLINE Words(const Job& job, size_t group, std::integer_sequence<int, Prime...> /*primes*/)
      : fields_{Field(job.plan.constants[Prime])...},
        sizes_(job.plan.sizes),
        data_(column_of(job, group, 0)),
        pitch_(job.column_pitch),
        rows_{job.plan.row_weights[0], job.plan.row_weights[1]},
        columns_{reinterpret_cast<Columns>(job.plan.column_weights[0]) + 2 * group,
                 reinterpret_cast<Columns>(job.plan.column_weights[1]) + 2 * group} {}

  MODULI_INLINE Word& part(int prime, uint32_t row, int word) const {
    Points& point = data_[prime * pitch_ + row];
    return word == 0 ? point.re : point.im;
  }

  Field fields_[primes];
  WordSizes sizes_;
  Points* data_;
  size_t pitch_;
  const WordPlace<Field>::Row* rows_[2];
  Columns columns_[2];
};

void enter(const Job& job, Strip strip) {
  for (uint32_t group = strip.first; group < strip.end; ++group) {
    const Words words(job, group);
    for (uint32_t row = 0, rows = job.plan.shape.rows(); row < rows; ++row) {
      const Int digits[2] = {words.load_digit(row, 0), words.load_digit(row, 1)};
      MODULI_UNROLL
      for (int word = 0; word < 2; ++word) words.weigh(row, word, words.place(row, word), digits[word]);
    }
    transform_columns<Direction::forward>(job, group);
  }
}

template <bool Rest>
void carry_group(const Job& job, uint32_t group, Int* carries, bool prefetch_next) {
  const Words words(job, group);
  const Points* next = prefetch_next ? column_of(job, group + 1, 0) : nullptr;
  for (uint32_t row = 0, rows = job.plan.shape.rows(); row < rows; ++row) {
    if (next != nullptr) {
      for (int i = 0; i < primes; ++i) prefetch(next++);
    }
    const WordPlace<Field> places[2] = {words.place(row, 0), words.place(row, 1)};
    const LongInteger<Int> values[2] = {words.unweigh(row, 0, places[0]), words.unweigh(row, 1, places[1])};
    Int carry = carries[row];
    MODULI_UNROLL
    for (int word = 0; word < 2; ++word) {
      const Int digit = places[word].digit(values[word], carry);
      if constexpr (Rest) {
        words.store_digit(row, word, digit);
      } else {
        words.weigh(row, word, places[word], digit);
      }
    }
    carries[row] = carry;
  }
}

void carry(const Job& job, Strip strip, void* carries, bool rest) {
  std::memset(carries, 0, job.plan.shape.rows() * sizeof(Int));
  for (uint32_t group = strip.first; group < strip.end; ++group) {
    transform_columns<Direction::inverse>(job, group);
    const bool prefetch_next = job.prefetch && group + 1 < strip.end;
    if (rest || group < strip.first + waiting_groups) {
      carry_group<true>(job, group, static_cast<Int*>(carries), prefetch_next);
    } else {
      carry_group<false>(job, group, static_cast<Int*>(carries), prefetch_next);
      transform_columns<Direction::forward>(job, group);
    }
  }
}

void absorb(const Job& job, Strip strip, const void* carries, std::int32_t addend) {
  const auto* incoming = static_cast<const Int*>(carries);
  const Words groups[waiting_groups] = {{job, strip.first}, {job, strip.first + 1}};
  const std::int64_t in_lane_zero[lanes] = {addend};
  const Int extra = load<Int>(in_lane_zero);
  for (uint32_t row = 0, rows = job.plan.shape.rows(); row < rows; ++row) {
    Int carry = incoming[row];
    if (strip.first == 0)
      carry = row == 0 ? move_on(incoming[rows - 1], carry) + extra : move_on(incoming[row - 1], carry);
    MODULI_UNROLL
    for (int i = 0; i < absorbing_words; ++i) {
      const Words& words = groups[i / 2];
      words.store_digit(row, i % 2, words.place(row, i % 2).absorb(i, words.load_digit(row, i % 2), carry));
    }
  }
}

// The lines of one pair group and prime, in the scratch as [point][own or mirror].
class Lines {
 public:
  Lines(const Job& job, uint32_t task, Points* scratch)
      : job_(job), task_(task), scratch_(scratch), groups_(job.plan.shape.columns() / lanes) {}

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
      if (D == Direction::forward) square(blocks);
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
  [[gnu::noinline]] void square(Blocks blocks) const {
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
      for (size_t i = 0; i < count; ++i)
        leaf_twiddles(f, seeds[first + i], powers + i * (leaf_radix - 1), odd_roots[i]);
      const Twiddle<Field>* table = powers;
      run_stage<Direction::forward, leaf_radix>(constants(), data, 2, {0, count}, table);
#pragma GCC unroll 1
      for (size_t half = 0; half < size_t{2} * count; ++half) {
        if (job_.prefetch) prefetch_next_task((2 * first + half) * 4);
        Points* at = data + half / 2 * leaf_radix * 2 + half % 2 * 2;
        square_four(f, at, at + 1, 4,
                    half % 2 == 0 ? powers[half / 2 * (leaf_radix - 1)] : odd_roots[half / 2]);
      }
      run_stage<Direction::inverse, leaf_radix>(constants(), data, 2, {0, count}, table);
    }
  }

  // Four of the next task's points a side, for four of this one's that are squared.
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
  uint32_t task_;
  Points* scratch_;
  size_t groups_;
};

void square_lines(const Job& job, uint32_t task, void* scratch) {
  const Lines lines(job, task, static_cast<Points*>(scratch));
  lines.exchange<Direction::forward>();
  walk(
      job.plan.shape.line, 2, 0, {0, 1},
      [&lines](int level, Blocks blocks) { lines.run<Direction::forward>(level, blocks); },
      [&lines](int level, Blocks blocks) { lines.run<Direction::inverse>(level, blocks); });
  lines.exchange<Direction::inverse>();
}

constexpr CpuPasses<System> passes{lanes, digit_slot, enter, square_lines, carry, absorb};

}  // namespace
}  // namespace mersenne

detail::weighted::AnyCpuPasses mersenne_passes() { return &mersenne::passes; }

}  // namespace moduli::MODULI_ISA
